// Generated from the Rust types by `UPDATE_MESSAGES=1 cargo test -p spinney-studio --lib`.

export type Greeting = { title: string, 
/**
 * The page's tabs, the first of which opens.
 */
modes: Array<string>, };

/**
 * The page's first call.
 */
export type Hello = Record<symbol, never>;

export type Calls = {
  "hello": { request: Hello; reply: Greeting };
};
