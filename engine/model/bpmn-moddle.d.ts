declare module 'bpmn-moddle' {
  export class BpmnModdle {
    fromXML(xml: string, options?: { lax?: boolean }): Promise<{ rootElement: unknown; warnings: unknown[] }>;
    getTypeDescriptor(type: string): {
      superClass: string[];
      properties: { name: string; isAttr?: boolean }[];
    };
    toXML(element: unknown): Promise<{ xml: string }>;
  }
}
