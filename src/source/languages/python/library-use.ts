import { anyOf, type Library } from '../../symbols/rules.js';

export const library: Library = {
  globals: anyOf('object type str bytes bytearray int float dict list set frozenset tuple'),
  constructors: anyOf('__init__ __new__ __post_init__'),
  standIns: anyOf('__enter__ __aenter__ __await__ __new__'),
  subclassHooks: anyOf('__init_subclass__'),
  immediate: anyOf('sort sub run run_sync run_until_complete'),
  stores: anyOf('append add insert extend setdefault update register subscribe connect on'),
  bookkeeping: anyOf('keys __name__ __qualname__ __module__ __doc__ model_rebuild update_forward_refs'),
  timers:
    /(^|\.)(Timer|Thread|Process|create_task|ensure_future|call_later|call_soon|repeat_every)$|cron|schedul|atexit/i,
  inert:
    /^(callable|isinstance|issubclass|(inspect|asyncio)\.is\w+|inspect\.(signature|getdoc)|logging\.getLogger|typing\w*\.(TypeVar|ParamSpec|NewType))$/,
  logs: /(^|\.)_?(log|logging|\w*logger|LOG|LOGGER)\.(debug|info|warn|warning|error|exception|critical)$/,
  wrappers: new RegExp(
    [
      String.raw`(^|\.)(staticmethod|classmethod|\w*property|setter|getter|deleter|abstractmethod|dataclass|deprecated)$`,
      String.raw`^(typing|typing_extensions|functools|contextlib|enum|tenacity|backoff|cachetools|async_lru|attrs?)\.`,
      String.raw`\.(memoize|cached)$|^(click|typer)\.|\.cli\.(command|group)$`,
      String.raw`^(pydantic\.validate_(call|arguments)|django\.db\.transaction\.atomic)$`,
    ].join('|'),
  ),
  transparentTypes: anyOf('Optional Annotated Final ClassVar Mapped'),
  looseTypes: /^(typing|typing_extensions|collections\.abc|contextlib)\.|(Proxy|LazyObject|\.Future|asyncio\.Task)$/,
  fieldLists: anyOf('model_fields model_fields_set __fields__ __fields_set__'),
  passiveBases: [
    { names: /(^|\.)(object|ABC|Generic|Protocol|NamedTuple|TypedDict|\w*Error|\w*Exception|\w*Warning|str|int)$/ },
    { names: /(^|\.)(\w*Enum|\w*Flag)$/, hooks: /^_\w+_$/ },
    { names: /^(pydantic\w*|sqlmodel)\./, hooks: /^(model_|settings_)/ },
    { names: /(^|\.)(DeclarativeBase|declarative_base|db\.Model|SQLAlchemy\.Model)$/ },
    { names: /^django\.db\.models\.Model$/, hooks: /^(save|delete|clean\w*|full_clean|get_absolute_url|from_db)$/ },
  ],
  storedBases: /(^|\.)(Model|SQLModel|DeclarativeBase|declarative_base)$/,
  schemaBases: /^(pydantic|sqlmodel|ninja|marshmallow\w*|rest_framework\.serializers)\./,
  enumBases: /(^|\.)(\w*Enum|\w*Flag|(Text|Integer)Choices)$/,
  counters: anyOf('auto'),
  modelRegistries: anyOf('get_model'),
  renders: /^(render(_\w+)?|stream_template|\w*TemplateResponse|template_name)$/,
  locations: anyOf('__file__'),
  environment: /^os\.(environ|getenv|putenv)\b|dotenv|^(pydantic_settings|decouple|environs?)\b/,
};
