/** The text of a shell script. Both esbuild and Vitest read this form. */
declare module '*.sh?raw' {
  const text: string;
  export default text;
}
