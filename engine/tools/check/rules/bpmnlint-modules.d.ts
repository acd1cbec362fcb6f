declare module 'bpmnlint' {
  export class Linter {
    constructor(options: { config: { rules: Record<string, string> }; resolver: object });
    /** By rule. A report without an id is about a rule that threw. */
    lint(root: unknown): Promise<Record<string, { id?: string; message: string }[]>>;
  }
}
