/** The text of a module that runs inside an agent. Both esbuild and Vitest read this form. */
declare module '*.raw.js?raw' {
  const text: string;
  export default text;
}
