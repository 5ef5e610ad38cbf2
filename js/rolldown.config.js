// One file for each platform, so that a page with no bundler makes two requests in all.

export default ["node", "web"].map((name) => ({
  input: `src/${name}.ts`,
  external: /^node:/,
  transform: { target: "es2022" },
  output: { file: `dist/${name}.js`, minify: true, sourcemap: true },
}));
