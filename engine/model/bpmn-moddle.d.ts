declare module 'bpmn-moddle' {
  export class BpmnModdle {
    fromXML(xml: string, options?: { lax?: boolean }): Promise<{ rootElement: unknown; warnings: unknown[] }>;
    toXML(element: unknown): Promise<{ xml: string }>;
  }
}
