/** The variable that holds a service's port: FEATUREMAP_PORT_MAIL_SINK for `mail-sink`. */
export function portVariableOf(service: string): string {
  return `FEATUREMAP_PORT_${service.toUpperCase().replaceAll('-', '_')}`;
}
