// Generated from the Rust types by `UPDATE_MESSAGES=1 cargo test -p spinney-studio --lib`.

export type AbortMark = { tick: number, text: string, routine: boolean, };

export type AbortView = { tick: number, 
/**
 * The condition that changed, or else the node that won.
 */
cause: number | null, 
/**
 * The innermost node that was aborted.
 */
victim: number | null, why: Array<Sentence>, };

/**
 * An agent at the end of a tick. Nodes have the numbers of the graph that the page shows.
 */
export type AccountView = { tick: number, 
/**
 * The agent's clock.
 */
seconds: number, 
/**
 * Those of the nodes that have a status or a score, parents first.
 */
marks: Array<MarkView>, 
/**
 * Oldest first.
 */
aborts: Array<AbortView>, 
/**
 * Whether `why` is of a node that was asked about, and not of the whole agent.
 */
of_node: boolean, why: Array<Sentence>, };

export type AgentView = { slot: CrowdSlot, 
/**
 * Nothing while the slot is empty.
 */
status: StatusView | null, branch: string | null, 
/**
 * What the recording's answers call it.
 */
number: number, group: number, 
/**
 * As a tree would write it.
 */
entity: string | null, };

/**
 * Asks for what doesn't move on the map.
 */
export type Backdrop = Record<symbol, never>;

/**
 * Where a breakpoint paused the game.
 */
export type BreakpointHit = { slot: CrowdSlot, node: number, on: Trigger, tick: number, };

export type BreakpointView = { id: number, 
/**
 * In the tree that the page shows, if that has it.
 */
node: number | null, title: string, on: Trigger, only: CrowdSlot | null, condition: string, 
/**
 * Why the condition no longer fits the tree.
 */
problem: string | null, };

export type ChangeFile = { file: string, 
/**
 * That of the document which the user saw.
 */
revision: number, change: FileChange, };

export type Changed = { 
/**
 * Unless the file was closed.
 */
document: EditedFile | null, 
/**
 * The nodes to select.
 */
focus: Array<number>, 
/**
 * What an undo or a redo changed in one file, which may be another.
 */
touched: Array<SourcePlace>, 
/**
 * What the user might not see otherwise.
 */
news: string | null, 
/**
 * Whether that tells of something that the user wrote, and that is gone.
 */
hasDropped: boolean, 
/**
 * Why the change was not made.
 */
refusal: string | null, };

export type ChosenTest = { name: string, 
/**
 * Without a number, to its end.
 */
ticks: number | null, 
/**
 * The one to show. Without a number, the one that the latest step was for, or that failed it.
 */
agent: number | null, 
/**
 * All of it, if it is a counterexample that the file doesn't have.
 */
text?: string, };

/**
 * The file on disk is no longer what was loaded.
 */
export type Conflict = { message: string, 
/**
 * What is there now, if it can be loaded.
 */
theirs: string | null, };

export type Control = { "do": "pause" } | { "do": "resume" } | { "do": "step" } | { "do": "add_breakpoint", slot: CrowdSlot, tree: string, node: number, on: Trigger, } | { "do": "break_for", id: number, only: CrowdSlot | null, } | { "do": "break_if", id: number, condition: string, } | { "do": "remove_breakpoints", ids: Array<number>, } | { "do": "set", slot: CrowdSlot, name: string, value: string, } | { "do": "clear_override", slot: CrowdSlot, name: string, } | { "do": "click", at: [number, number], };

/**
 * A slot of a crowd. Unlike an id, it goes on to the agent that is spawned there next.
 */
export type CrowdSlot = { crowd: string, index: number, };

/**
 * What a [`Declaration`] is, in the order that a new file gets them.
 */
export type DeclarationKind = "import" | "enum" | "variable" | "timer" | "slots" | "event" | "query" | "condition" | "action" | "tree" | "test" | "rule";

export type Declared = { kind: DeclarationKind, name: string, 
/**
 * Its text, without a body.
 */
head: string, 
/**
 * Where its name begins, unless that is a string.
 */
at: number | null, 
/**
 * For a tree and its variables, the tree's index in `nodes`.
 */
tree: number | null, variable: DeclaredVariable | null, 
/**
 * An enum's.
 */
values: Array<EnumValue>, 
/**
 * How many `slots` declares.
 */
size: number | null, };

/**
 * Each list is in written order.
 */
export type DeclaredNames = { trees: Array<string>, tests: Array<string>, vars: Array<string>, tasks: NamesWithParts, events: NamesWithParts, };

/**
 * A part that is not written is empty.
 */
export type DeclaredVariable = { 
/**
 * What it begins with.
 */
words: "var" | "shared var" | "group var" | "setting", ty: string, value: string, 
/**
 * What its value can be set to from a list.
 */
choices: Array<string>, };

/**
 * A picture of one of a file's trees, as SVG.
 */
export type DrawTree = { file: string, tree: string, };

/**
 * A range is two offsets in `text`, in UTF-16 units.
 */
export type EditedFile = { file: string, revision: number, stamp: string, 
/**
 * With LF line ends, whatever the file has.
 */
text: string, unsaved: boolean, 
/**
 * Whether the disk has no file of its name.
 */
isMissing: boolean, 
/**
 * All the folder's.
 */
unsavedFiles: Array<string>, 
/**
 * Why unsaved edits are not safe.
 */
warning: string | null, canUndo: boolean, canRedo: boolean, conflict: Conflict | null, 
/**
 * Each tree, then its nodes in written order. Edits name a node by its index here.
 */
nodes: Array<WrittenNode>, 
/**
 * All the folder's, this file's first.
 */
problems: Array<SourceProblem>, palette: Array<PaletteItem>, declarations: Array<Declared>, imported: Array<Imported>, 
/**
 * The file-level variables and settings, with those of imports.
 */
variables: Array<string>, 
/**
 * Those that a list can hold: the language's, then the enums.
 */
types: Array<KnownType>, highlights: Array<[number, number, string]>, };

export type EnumValue = { name: string, 
/**
 * Where that begins.
 */
at: number, };

export type FileChange = { "edit": TreeEdit } | { "rename": { at: number, to: string, } } | { "type": Array<Typed> } | "undo" | "redo" | "save" | "saveAll" | "keepMine" | "discard";

export type FileList = { files: Array<string>, canAdd: boolean, 
/**
 * Those of which an earlier run left unsaved edits.
 */
recoverable: Array<string>, };

/**
 * Each place in the folder where what is named at an offset is written.
 */
export type FindUses = { file: string, at: number, };

export type Greeting = { title: string, 
/**
 * The page's tabs, the first of which opens.
 */
modes: Array<string>, };

/**
 * A section of the palette.
 */
export type Group = "composite" | "decorator" | "action" | "condition" | "subtree";

/**
 * An empty `value` stands for the default.
 */
export type HandStep = { "do": "tick", seconds: string | null, } | { "do": "restart" } | { "do": "mock", name: string, value: string, parts: Array<[string, string]>, } | { "do": "set", name: string, value: string, } | { "do": "send", name: string, parts: Array<[string, string]>, };

/**
 * The page's first call.
 */
export type Hello = Record<symbol, never>;

/**
 * What one of the open file's imports declares.
 */
export type Imported = { kind: DeclarationKind, name: string, head: string, 
/**
 * That of its name.
 */
place: SourcePlace, };

export type KindView = "start" | "composite" | "decorator" | "condition" | "action" | "subtree" | "cleanup" | "unknown";

export type KnownType = { name: string, 
/**
 * As it is written.
 */
default: string, };

export type ListFiles = Record<symbol, never>;

/**
 * The outcome of a reload, or the failure of an order.
 */
export type LiveNotice = { 
/**
 * Counts the notices, so that the page shows each once.
 */
number: number, text: string, is_error: boolean, };

export type LiveView = { paused: boolean, 
/**
 * The game has not called the link lately.
 */
silent: boolean, stop: BreakpointHit | null, breakpoints: Array<BreakpointView>, 
/**
 * Why some crowds don't run what their files now say.
 */
refusals: Array<string>, 
/**
 * How many agents the slot's crowd has, recorded or not.
 */
agents: number, 
/**
 * The slot's variables, if they may have changed since its last tick.
 */
values: Array<string> | null, 
/**
 * Likewise, its settings that are overridden.
 */
overridden: Array<number> | null, notice: LiveNotice | null, picture: Picture | null, 
/**
 * In the past, the tick of that picture, which is the nearest that is kept.
 */
picture_tick: number | null, 
/**
 * Changes with the backdrop, and is 0 while there is none.
 */
backdrop: number, hint: string, };

export type MarkView = { node: number, status: StatusView, 
/**
 * Whether the status is from a run that no longer counts.
 */
stale: boolean, score: ScoreView | null, phase: "holds" | "put off" | "due" | "waits" | null, };

/**
 * Tasks with their parameters, or events with their fields.
 */
export type NamesWithParts = { names: Array<string>, parts: { [key in string]: Array<string> }, };

/**
 * Asks for the tick of a slot's nearest abort after a tick, or before it.
 */
export type NextAbort = { slot: CrowdSlot, from: number, backward: boolean, };

/**
 * A call of `curve` among a node's arguments.
 */
export type NodeCurve = { 
/**
 * The text of its `x`.
 */
input: string, points: Array<[number, number]>, };

export type NodeField = { name: string, kind: SlotKind, ty: string | null, required: boolean, default: string | null, 
/**
 * Empty if it is left out.
 */
value: string, 
/**
 * What it can be set to from a list.
 */
choices: Array<string>, };

export type NodeView = { parent: number | null, kind: KindView, name: string, label: string | null, 
/**
 * As written, without `abort:`.
 */
args: string, abort: string | null, observed: boolean, 
/**
 * `FILE:LINE:COLUMN`
 */
place: string, };

/**
 * Opens a file, or a new one, and looks for changes on disk. There is no reply if the document
 * still has the given `stamp`.
 */
export type OpenFile = { file: string, stamp: string | null, };

export type Overview = { agents: Array<AgentView>, 
/**
 * How many more were recorded.
 */
unlisted: number, 
/**
 * Those of the slot's crowd, as far as the listed agents hold their slots.
 */
pools: Array<PoolView<CrowdSlot>>, aborts: Array<AbortMark>, 
/**
 * How long the slot's latest tick lasted.
 */
tick_seconds: number | null, };

export type PaletteItem = { name: string, group: Group, doc: string, 
/**
 * The text of a new node.
 */
template: string, 
/**
 * The file that defines it, if it is a tree.
 */
file: string | null, 
/**
 * Its tree's index in `nodes`, if it is a `node` parameter.
 */
owner: number | null, };

/**
 * One frame's shapes, encoded, as thousands are kept. It is cheap to clone.
 */
export type Picture = Array<ShapeView>;

export type Play = { script: PlayScript, 
/**
 * The file on the canvas: the script's own, or one that it imports.
 */
shown: string, 
/**
 * The node of that file to explain. Without one that is played, the whole agent.
 */
node: number | null, 
/**
 * A name, to have what was played by hand written as a test.
 */
saveAs: string | null, };

export type PlayAgent = { group: number, 
/**
 * Its running branch, or else its status.
 */
doing: string, };

/**
 * Something that the game would decide.
 */
export type PlayInput = { kind: "condition" | "action" | "query" | "variable" | "setting" | "override" | "event", name: string, 
/**
 * Empty for a query that is not mocked, and for an event.
 */
value: string, 
/**
 * The values of its enum, if it has one.
 */
choices: Array<string>, 
/**
 * A task's `out` parameters, or an event's fields.
 */
parts: Array<PlayPart>, };

export type PlayPart = { name: string, ty: string, 
/**
 * Empty if none is stored.
 */
value: string, };

export type PlayScript = { file: string, 
/**
 * The tree that is played by hand, and what has been done to it.
 */
tree: string, steps: Array<HandStep>, 
/**
 * The test that is played instead, for now.
 */
test: ChosenTest | null, 
/**
 * Those of the last look, by which a rename is told from a removal.
 */
names: DeclaredNames | null, };

export type PlayState = { script: PlayScript, 
/**
 * Its file, and all that this imports.
 */
files: Array<string>, 
/**
 * That of the document whose nodes `account` numbers.
 */
revision: number, tree: string, 
/**
 * Where that is written, as `FILE:LINE:COLUMN`.
 */
treePlace: string, ticks: number, status: string, 
/**
 * The number of the agent that `status`, `account` and `timers` are about.
 */
agent: number, agents: Array<PlayAgent>, pools: Array<PoolView<number>>, timers: Array<TimerView>, account: AccountView, inputs: Array<PlayInput>, 
/**
 * A test's steps. By hand, those of a test that expects what happened.
 */
steps: Array<string>, 
/**
 * How many of a test's steps were played; with a failure, the last of them failed.
 */
played: number, failure: string | null, 
/**
 * Whether it stopped at the most ticks that are played here.
 */
isAtLimit: boolean, skipped: Array<SkippedStep>, 
/**
 * The test that `save_as` asked for.
 */
saved: string | null, };

/**
 * A pool in use. `Agent` is how its page knows one.
 */
export type PoolView<Agent> = { name: string, 
/**
 * `group 1`, or an entity as a tree would write it.
 */
owner: string, size: number, holders: Array<Agent>, };

/**
 * Takes back all the edits that are [recoverable](FileList::recoverable), or drops them.
 */
export type Recover = { restore: boolean, };

export type RuleVerdict = { passed: boolean, 
/**
 * What `spinney test` would say, in a line.
 */
text: string, counterexample: ChosenTest | null, };

export type ScoreView = { text: string, 
/**
 * Whether it comes first in its selector's order.
 */
best: boolean, };

export type SearchRule = { file: string, rule: string, };

/**
 * One statement of an explanation.
 */
export type Sentence = { text: string, 
/**
 * It backs the one before.
 */
detail: boolean, tick: number | null, node: number | null, place: string | null, };

export type ShapeForm = { "circle": { at: [number, number], radius: number, } } | { "line": { from: [number, number], to: [number, number], } } | { "polygon": { points: Array<[number, number]>, } } | { "text": { at: [number, number], text: string, } };

export type ShapeView = { form: ShapeForm, fill: [number, number, number, number] | null, stroke: [number, number, number, number] | null, dashed: boolean, slot: CrowdSlot | null, };

/**
 * Asks for all that changes from one tick to the next.
 */
export type ShowAgent = { 
/**
 * Without one, the first.
 */
slot: CrowdSlot | null, 
/**
 * Without one, the latest.
 */
tick: number | null, 
/**
 * The node to explain. Without one, the whole agent.
 */
node: number | null, 
/**
 * The stamp of the tree that the page has.
 */
tree: string | null, };

export type Sight = { slot: CrowdSlot, 
/**
 * The slot's first known tick, and its crowd's last.
 */
first: number, last: number, tick: number, 
/**
 * Whether the slot was empty on that tick. The rest then shows how its last agent left.
 */
gone: boolean, 
/**
 * Left out if the page has it.
 */
tree: TreeView | null, account: AccountView, 
/**
 * By variable, as a tree would write them.
 */
values: Array<string>, 
/**
 * The settings that the game has overridden.
 */
overridden: Array<number>, timers: Array<TimerView>, };

/**
 * A step that doesn't fit the file. It stays in the script, as an undo may make it fit again.
 */
export type SkippedStep = { index: number, text: string, problem: string, };

/**
 * What a [`Slot`] takes.
 */
export type SlotKind = "value" | "out" | "abort" | "event" | "timer" | "pool" | "label" | "several";

/**
 * A stretch of any file, counted as in its document.
 */
export type SourcePlace = { file: string, range: [number, number], 
/**
 * `FILE:LINE:COLUMN`.
 */
shown: string, };

export type SourceProblem = { severity: "error" | "warning", message: string, help: string | null, place: SourcePlace, 
/**
 * If it is in a node of the open file.
 */
node: number | null, };

export type StatusView = "idle" | "running" | "success" | "failure" | "aborted";

/**
 * Says that the page is still open. The server holds it for a while, so the page needs no timer,
 * which a browser would slow down in a hidden tab, and the server learns when the page is closed.
 */
export type Stay = Record<symbol, never>;

export type Survey = { 
/**
 * Whose timeline.
 */
slot: CrowdSlot | null, 
/**
 * Without one, the latest.
 */
tick: number | null, };

export type TimerView = { name: string, 
/**
 * In seconds.
 */
left: number, };

/**
 * One change to a file. A `node` or a `parent` indexes its [`outline`], a `field` indexes the
 * node's [`fields`], and a `declaration` indexes its [`declarations`].
 *
 * Only `Delete`, `Cut`, `Comment` and `Undeclare` remove comments. Nodes that come under a priority
 * or utility selector get a `priority`, and under a `switch` a `case`. They lose it where none is
 * allowed.
 */
export type TreeEdit = { "kind": "insert", parent: number, index: number, text: string, } | { "kind": "move", nodes: Array<number>, parent: number, index: number, } | { "kind": "wrap", nodes: Array<number>, name: string, } | { "kind": "unwrap", node: number, } | { "kind": "replace", node: number, name: string, } | { "kind": "duplicate", nodes: Array<number>, } | { "kind": "delete", nodes: Array<number>, } | { "kind": "cut", nodes: Array<number>, } | { "kind": "disable", nodes: Array<number>, disabled: boolean, } | { "kind": "comment", node: number, text: string, } | { "kind": "label", node: number, label: string, } | { "kind": "setField", node: number, field: number, value: string, } | { "kind": "setCurve", node: number, curve: number, points: Array<[number, number]>, } | { "kind": "extract", node: number, name: string, } | { "kind": "declare", text: string, tree: number | null, } | { "kind": "redeclare", declaration: number, text: string, } | { "kind": "undeclare", declaration: number, } | { "kind": "addValue", declaration: number, name: string, } | { "kind": "removeValue", declaration: number, value: number, };

/**
 * Nodes and variables are at their indexes in [`Tree::nodes`] and [`Tree::vars`].
 */
export type TreeView = { 
/**
 * Differs when the text does.
 */
stamp: string, nodes: Array<NodeView>, vars: Array<VarView>, };

export type Trigger = "start" | "abort";

/**
 * A change that was typed, at offsets in the page's text from before any of its batch.
 */
export type Typed = { from: number, to: number, insert: string, };

export type Use = { place: SourcePlace, usage: "defines" | "reads" | "writes", name: string, line: string, };

export type VarView = { name: string, type: string, 
/**
 * Who else has a say in it.
 */
scope: "shared" | "group" | "setting" | null, 
/**
 * The use of a tree that it belongs to, unless it is a file-level variable.
 */
node: number | null, };

export type View = { live: LiveView | null, 
/**
 * Nothing until the slot has had an agent.
 */
sight: Sight | null, };

export type WrittenNode = { parent: number | null, kind: KindView, name: string, label: string | null, 
/**
 * Its arguments but `abort`, on one line.
 */
args: string, disabled: boolean, 
/**
 * Whether some composite observes it. Unknown, and so false, while the file has an error.
 */
observed: boolean, head: [number, number], 
/**
 * All of it, with its comments.
 */
extent: [number, number], 
/**
 * What those comments say.
 */
note: string, fields: Array<NodeField>, curves: Array<NodeCurve>, };

export type Calls = {
  "hello": { request: Hello; reply: Greeting };
  "debug/look": { request: ShowAgent; reply: View };
  "debug/survey": { request: Survey; reply: Overview };
  "debug/abort": { request: NextAbort; reply: number | null };
  "debug/backdrop": { request: Backdrop; reply: Picture };
  "debug/control": { request: Control; reply: null };
  "debug/stay": { request: Stay; reply: null };
  "edit/files": { request: ListFiles; reply: FileList };
  "edit/open": { request: OpenFile; reply: EditedFile | null };
  "edit/change": { request: ChangeFile; reply: Changed };
  "edit/recover": { request: Recover; reply: null };
  "edit/uses": { request: FindUses; reply: Array<Use> };
  "edit/picture": { request: DrawTree; reply: string };
  "edit/play": { request: Play; reply: PlayState };
  "edit/search": { request: SearchRule; reply: RuleVerdict };
};

/** The decorators that stand only at the top of a branch. */
export const BRANCH_HEADS = ["case", "otherwise", "priority", "weight"];
