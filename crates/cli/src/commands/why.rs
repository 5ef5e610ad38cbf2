//! `spinney why`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde_json::json;
use spinney_record::{Answer, Error, Life, Recording};

use crate::{Exit, Fallible, output, record};

/// The most agents that are explained at once, and the most nodes of each.
const MOST_AGENTS: usize = 32;
const MOST_NODES: usize = 8;

/// Explain from a recording why an agent did something, or didn't
///
/// Exits 0, or 2 if the recording can't be read or lacks the agent, tick or node.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true))]
pub struct Args {
    /// A file made with --record, or by a game
    recording: PathBuf,
    /// Explain this tick: its aborts, and why what runs is running. Ticks count from 1
    #[arg(long, value_name = "N", group = "question")]
    tick: Option<u64>,
    /// Show the time under each branch, the most frequent aborts, and any flapping
    #[arg(long, group = "question")]
    summary: bool,
    /// The agent's number, or its crowd and slot as the debugger names it: "blue 0" [default: every agent]
    #[arg(long, value_name = "I", value_parser = agent_name)]
    agent: Option<AgentName>,
    /// Say why this node is running, or why not: a label, a name, or [FILE:]LINE
    #[arg(long, value_name = "LABEL", conflicts_with = "summary")]
    node: Option<String>,
    /// Which of the agent's lives, where a restore has made it live a tick twice [default: the last]
    #[arg(long, value_name = "K", requires = "agent", conflicts_with = "summary")]
    life: Option<usize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone)]
enum AgentName {
    Number(usize),
    InCrowd(String, usize),
}

fn agent_name(text: &str) -> Result<AgentName, &'static str> {
    let name = match text.rsplit_once([' ', ':']) {
        Some((crowd, slot)) => slot.parse().map(|slot| AgentName::InCrowd(crowd.to_owned(), slot)),
        None => text.parse().map(AgentName::Number),
    };
    name.or(Err("give a number, or a crowd and a slot, such as \"blue 0\""))
}

impl Args {
    /// The number of the agent that was asked for.
    fn agent(&self, recording: &Recording) -> Result<Option<usize>, Error> {
        let (crowd, slot) = match &self.agent {
            None => return Ok(None),
            Some(AgentName::Number(number)) => return Ok(Some(*number)),
            Some(AgentName::InCrowd(crowd, slot)) => (crowd, *slot),
        };
        let lives = recording.lives().iter();
        let there = lives.filter(|life| life.crowd() == crowd && life.id().index() == slot);
        let life = there.max_by_key(|life| self.tick.is_some_and(|it| life.ticks().contains(&it)));
        life.map(|life| Some(life.agent())).ok_or_else(|| {
            let crowds = BTreeSet::from_iter(recording.lives().iter().map(Life::crowd));
            let crowds = Vec::from_iter(crowds.into_iter().take(MOST_AGENTS)).join("`, `");
            Error::NotFound(format!(
                "there is no agent `{crowd} {slot}`: the crowds are `{crowds}`"
            ))
        })
    }
}

pub fn run(args: Args) -> Fallible {
    let recording = record::open(&args.recording)?;
    match args.tick {
        Some(tick) => explain(&recording, tick, &args)?,
        None => summarize(&recording, &args)?,
    }
    Ok(Exit::Success)
}

fn summarize(recording: &Recording, args: &Args) -> Result<(), Error> {
    let summary = recording.summary(args.agent(recording)?)?;
    output::line(if args.json { format!("{:#}", json!(summary)) } else { summary.to_string() });
    Ok(())
}

fn explain(recording: &Recording, tick: u64, args: &Args) -> Result<(), Error> {
    let lives = choose_lives(recording, tick, args)?;
    let (mut answers, mut missing): (Vec<(&Life, Option<usize>, Answer)>, _) = (Vec::new(), None);
    for (life, moment) in lives.into_iter().filter_map(|life| Some((life, life.at(tick)?))) {
        match args.node.as_ref().map(|label| moment.find_nodes(label)) {
            None => answers.push((life, None, moment.why())),
            Some(Ok(nodes)) => {
                if nodes.len() > MOST_NODES {
                    let count = nodes.len();
                    output::note(format_args!(
                        "note: of {count} such nodes, the first {MOST_NODES} are explained"
                    ));
                }
                let nodes = nodes.into_iter().take(MOST_NODES);
                answers.extend(nodes.map(|node| (life, Some(node), moment.why_node(node))));
            }
            // Another crowd's tree may have the node.
            Some(Err(error)) => missing = Some(error),
        }
    }
    if let Some(error) = missing.filter(|_| answers.is_empty()) {
        return Err(error);
    }

    if args.json {
        let answers = answers.iter().map(|(life, node, Answer { statements, .. })| {
            let (agent, crowd, life) = (life.agent(), life.crowd(), life.ordinal());
            json!({ "agent": agent, "crowd": crowd, "life": life, "node": node, "statements": statements })
        });
        output::line(format_args!(
            "{:#}",
            json!({ "tick": tick, "answers": Vec::from_iter(answers) })
        ));
        return Ok(());
    }
    let has_headings = recording.lives().len() > 1;
    let texts = answers.iter().map(|(life, _, answer)| match has_headings {
        true => format!("Tick {tick}, {life}:\n{answer}"),
        false => answer.to_string(),
    });
    output::line(Vec::from_iter(texts).join("\n\n"));
    Ok(())
}

fn choose_lives<'a>(
    recording: &'a Recording,
    tick: u64,
    args: &Args,
) -> Result<Vec<&'a Life>, Error> {
    let mut holding = recording.lives().iter().filter(|life| life.ticks().contains(&tick));
    let agents = match (args.agent(recording)?, args.life) {
        (Some(agent), Some(ordinal)) => {
            let life = holding.find(|life| (life.agent(), life.ordinal()) == (agent, ordinal));
            let lacking = || {
                Error::NotFound(format!("agent {agent} has no life {ordinal} with a tick {tick}"))
            };
            return Ok(vec![life.ok_or_else(lacking)?]);
        }
        (Some(agent), None) => BTreeSet::from([agent]),
        (None, _) => holding.map(Life::agent).collect(),
    };
    match agents.len() {
        // Any agent will do to say which ticks there are.
        0 => Ok(vec![recording.find(recording.lives().first().map(Life::agent), tick)?]),
        1..=MOST_AGENTS => {
            agents.into_iter().map(|agent| recording.find(Some(agent), tick)).collect()
        }
        count => {
            Err(Error::NotFound(format!("tick {tick} has {count} agents: choose one with --agent")))
        }
    }
}
