import { formatRoute } from '../routes/route.js';
import type { RouteTable, ServedRoute } from '../routes/table.js';
import { formatPlace, type Place } from '../support/position.js';
import { count } from '../support/text.js';
import { columns, type Palette } from './terminal.js';

const place = ({ file, line }: Place): Place => ({ file, line });

function flagsOf(route: ServedRoute): string[] {
  return (['deprecated', 'conditional', 'hidden', 'builtin'] as const).filter((flag) => route[flag]);
}

export function routeJson(route: ServedRoute, explained: boolean): object {
  const { method, path, file, line, deprecated, conditional, hidden, builtin, handler, mounts, scope } = route;
  const row = {
    method,
    path,
    file,
    line,
    deprecated,
    conditional,
    hidden,
    builtin,
    handler: handler ? { ...place(handler), name: handler.name ?? null } : null,
  };
  return explained
    ? {
        ...row,
        mounts: mounts.map((mount) => ({ ...place(mount), prefix: mount.prefix })),
        middleware: scope.map(place),
      }
    : row;
}

export function routeTable({ routes, unresolved }: RouteTable, style: Palette): string[] {
  const lines = columns(
    routes.map((route) => [
      style.bold(route.method),
      style.plain(route.path),
      style.dim(formatPlace(route)),
      style.yellow(flagsOf(route).join(', ')),
    ]),
  );
  if (unresolved.length > 0) {
    lines.push(
      '',
      ...unresolved.map(
        (entry) => `${style.yellow('unresolved')} ${style.plain(`${formatPlace(entry)}  ${entry.message}`)}`,
      ),
    );
    lines.push(
      `  ${style.cyan('help')}: in the config, give such a value under \`settings\`, or declare the routes under \`routes\``,
    );
  }
  return [
    ...lines,
    '',
    count(routes.length, 'route') + (unresolved.length > 0 ? `, ${unresolved.length} unresolved` : ''),
  ];
}

export function explainRoute(route: ServedRoute, style: Palette): string[] {
  const row = (kind: string, text: string, where: Place): string[] => [
    `  ${kind}`,
    style.plain(text),
    style.dim(formatPlace(where)),
  ];
  const flags = flagsOf(route);
  return [
    style.bold(formatRoute(route)) + (flags.length > 0 ? `  ${style.yellow(flags.join(', '))}` : ''),
    ...columns([
      ...route.mounts.map((mount) => row('mounted at', mount.prefix || '(no prefix)', mount)),
      row('registered', route.router?.name ? `on ${route.router.name}` : '', route),
      ...route.registrations.slice(1).map((site) => row('and through', '', site)),
      ...route.scope.map((site) => row('behind', 'middleware', site)),
      ...(route.behind ?? []).map((earlier) => ['  behind', style.plain(earlier), style.dim('which is tried first')]),
      ...(route.handler ? [row('handled by', route.handler.name ?? 'a function', route.handler)] : []),
    ]),
  ];
}
