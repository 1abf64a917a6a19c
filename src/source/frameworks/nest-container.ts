import { anyOf, type Container } from '../symbols/rules.js';

export const nestContainer: Container = {
  module: /^@nestjs\/common\b.*\.Module$/,
  lists: ['imports', 'controllers', 'providers', 'exports'],
  moduleKey: 'module',
  provider: { token: 'provide', class: 'useClass', alias: 'useExisting', value: 'useValue', factory: 'useFactory' },
  inject: /^@nestjs\/common\b.*\.Inject$/,
  forward: 'forwardRef',
  lifecycle: anyOf(
    'onModuleInit onApplicationBootstrap onModuleDestroy beforeApplicationShutdown onApplicationShutdown',
  ),
  hooks: anyOf('canActivate intercept transform catch use validate defaultMessage'),
};
