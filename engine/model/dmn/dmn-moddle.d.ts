declare module 'dmn-moddle' {
  export class DmnModdle {
    constructor(additionalPackages?: Readonly<Record<string, object>>);
    fromXML(xml: string): Promise<{ rootElement: unknown; warnings: unknown[] }>;
  }
}
