/** An IPv6 address goes in brackets. */
export function asUrlHost(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}
