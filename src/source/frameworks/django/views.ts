import { findInherited, lineage } from '../../evaluate/classes.js';
import { itemsOf } from '../../evaluate/iteration.js';
import type { Machine, ModelPattern, Models } from '../../evaluate/machine.js';
import { argument, within } from '../../evaluate/modelling.js';
import {
  ABSENT,
  Bound,
  Class,
  Closure,
  External,
  isNullish,
  List,
  Native,
  Table,
  Unknown,
  UNKNOWN,
  withMethods,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../evaluate/values.js';
import { unwrap } from '../handlers.js';
import { VERBS, type RouteSpec } from '../routing.js';
import { READY_VIEWS, VIEW_CLASSES } from './known-views.js';
import { methodsLetThrough } from './method-checks.js';

const VERB_LIST = 'http_method_names';

type Answer = Omit<RouteSpec, 'path'>;

/** What `as_view()` gives. A viewset's `actions` name its method for each verb. */
export class ClassView extends Bound {
  constructor(
    readonly viewClass: Class,
    readonly actions?: Value,
    readonly overrides?: Invocation['keywords'],
  ) {
    super(viewClass, undefined);
  }
}

/** A view behind a decorator that refuses other methods. */
class Limited extends Bound {
  constructor(
    view: Value,
    readonly methods: Value,
  ) {
    super(view, undefined);
  }
}

/** Works out which methods a view answers, and with what code. */
export class Views {
  /** By class: what `method_decorator(…, name="dispatch")` made of it. */
  private readonly dispatchers = new Map<Class, Value[]>();

  constructor(private readonly machine: Machine) {}

  patterns(): ModelPattern[] {
    const asView: Behaviour = ({ self, args, keywords }) =>
      self instanceof Class ? new ClassView(self, args[0] ?? keywords?.get('actions'), keywords) : UNKNOWN;
    const base = new Class('View');
    withMethods({ as_view: asView }, base.members);
    return Object.entries(VIEW_CLASSES).flatMap(([module, classes]) =>
      Object.entries(classes).map(([handlers, names]) => ({
        names: new RegExp(`^${module.replaceAll('.', '\\.')}\\.(\\w+\\.)*(${names.replaceAll(' ', '|')})$`),
        model(name: string): Class {
          const type = new Class(name);
          type.bases = [base];
          for (const handler of handlers.split(' ')) type.members.entries.set(handler, new Native(() => UNKNOWN));
          return type;
        },
      })),
    );
  }

  models(): Models {
    const only = (methods: Value): Native => new Native(({ args: [view] }) => new Limited(view, methods));
    const ready = Object.entries(READY_VIEWS).map(([name, methods]): [string, Limited] => [
      name,
      new Limited(new Native(() => UNKNOWN), new List(methods)),
    ]);
    return {
      ...Object.fromEntries(ready),
      ...within('django.views.decorators.http', {
        require_GET: only('get'),
        require_safe: only('get'),
        require_POST: only('post'),
        require_http_methods: (call) => only(argument(call, 0, 'request_method_list')),
      }),
      'rest_framework.decorators.api_view': (call) => only(argument(call, 0, 'http_method_names') ?? 'get'),
      'rest_framework.schemas.get_schema_view': () => new Limited(new Native(() => UNKNOWN), 'get'),
      'django.utils.decorators.method_decorator': (call) =>
        new Native(({ args: [target] }) => this.decorateMethod(target, call)),
      // Its argument is a test, and not the view that the result would otherwise be taken to run.
      'django.contrib.auth.decorators.user_passes_test': () => new External('user_passes_test'),
    };
  }

  /** `doubt` says why there may be other answers than these. */
  read(view: Value): { answers: Answer[]; doubt?: string } {
    const layers = this.layersOf(view);
    const made = layers.map(classViewIn).find(Boolean);
    const dispatch = made ? this.dispatchLayers(made.viewClass) : [];
    const allowed = this.allowedBy([...layers, ...dispatch]);
    const answers = made ? this.handlersOf(made) : [];
    // A view with no handler that we know of is listed for all methods, and so misses none.
    if (!made || answers.length === 0)
      return { answers: [{ methods: new List(allowed ?? ['all']), handler: view }], doubt: doubtAbout(layers.at(-1)) };
    const listed = this.texts(made.overrides?.get(VERB_LIST) ?? this.attribute(made.viewClass, VERB_LIST));
    return {
      answers: answers.filter(({ methods }) =>
        [allowed, listed].every((limit) => limit?.includes(methods as string) ?? true),
      ),
      doubt: made.actions ? undefined : this.doubtAboutBases(made.viewClass),
    };
  }

  /** A class attribute, or undefined where no class that we can see has it. */
  attribute(type: Class, name: string): Value {
    const value = findInherited(this.machine, lineage(this.machine, type), name, true);
    return value === ABSENT ? undefined : this.machine.force(value);
  }

  /** The handlers that a package's class brings are not known. Mixins bring none, as a rule. */
  doubtAboutBases(type: Class): string | undefined {
    const base = lineage(this.machine, type).find(
      (ancestor) =>
        ancestor instanceof Unknown || (ancestor instanceof External && /View(Set)?(\(\))?$/.test(ancestor.name)),
    );
    if (base === undefined) return undefined;
    return `the methods that ${type.name} inherits are not known${base instanceof External ? `: ${base.name}` : ''}`;
  }

  /** A package's decorator takes the view first, whatever else it was made by. */
  private layersOf(view: Value): Value[] {
    const layers = unwrap(this.machine, view);
    const last = layers.at(-1);
    const inner = last instanceof External ? this.machine.force(last.call?.args[0]) : undefined;
    return inner instanceof External ? [...layers, ...this.layersOf(inner)] : layers;
  }

  private handlersOf({ viewClass, actions }: ClassView): Answer[] {
    const { machine } = this;
    const map = machine.byDefault(actions);
    return [...VERBS, 'trace'].flatMap((verb): Answer[] => {
      const name = map instanceof Table ? machine.byDefault(map.entries.get(verb)) : verb;
      const method = typeof name === 'string' ? this.attribute(viewClass, name) : undefined;
      const isNamed = map instanceof Table && typeof name === 'string';
      if (isNullish(method) && !isNamed) return [];
      const isOwn = unwrap(machine, method).some((layer) => layer instanceof Closure);
      return [{ methods: verb, handler: isOwn ? method : viewClass }];
    });
  }

  private dispatchLayers(type: Class): Value[] {
    const decorated = lineage(this.machine, type).flatMap((ancestor) => this.dispatchers.get(ancestor as Class) ?? []);
    return [this.attribute(type, 'dispatch'), ...decorated].flatMap((method) => unwrap(this.machine, method));
  }

  private decorateMethod(target: Value, call: Invocation): Value {
    const { machine } = this;
    const given = machine.byDefault(argument(call, 0, 'decorator'));
    const decorate = (method: Value): Value =>
      (given instanceof List ? given.items : [given]).reduceRight((inner, decorator) => {
        const result = machine.byDefault(machine.call(decorator, [inner], call));
        return result instanceof Table ? result : inner;
      }, method);
    if (!(target instanceof Class)) return decorate(target);
    if (machine.byDefault(argument(call, 1, 'name')) === 'dispatch')
      this.dispatchers.set(target, [...(this.dispatchers.get(target) ?? []), decorate(new Native(() => UNKNOWN))]);
    return target;
  }

  /** The methods that get through all of a view's decorators. Undefined where none refuses any. */
  private allowedBy(layers: readonly Value[]): string[] | undefined {
    const limits = layers.flatMap((layer) => {
      if (layer instanceof Limited) return [this.texts(layer.methods)];
      return layer instanceof Closure ? [methodsLetThrough(this.machine, layer)] : [];
    });
    return limits.reduce(
      (allowed, limit) => (allowed && limit ? allowed.filter((method) => limit.includes(method)) : (allowed ?? limit)),
      undefined,
    );
  }

  private texts(value: Value): string[] | undefined {
    const given = this.machine.byDefault(value);
    if (isNullish(given)) return undefined;
    const { items, open } = typeof given === 'string' ? new List([given]) : itemsOf(this.machine, given);
    const texts = items.map((item) => this.machine.byDefault(item));
    return open || !texts.every((text) => typeof text === 'string')
      ? undefined
      : texts.map((text) => text.toLowerCase());
  }
}

/** Also `as_view()` that a project's class inherits from a package without a model. */
function classViewIn(layer: Value): ClassView | undefined {
  if (layer instanceof ClassView) return layer;
  if (!(layer instanceof External) || !layer.name.endsWith('.as_view()')) return undefined;
  const type = layer.from?.heir;
  return type instanceof Class ? new ClassView(type, layer.call?.args[0], layer.call?.keywords) : undefined;
}

function doubtAbout(view: Value): string | undefined {
  if (!(view instanceof Unknown)) return undefined;
  return `the view is not known${view.cause ? `: it comes from ${view.cause}` : ''}`;
}
