// Schemas that are types: interfaces, aliases, and DTO classes with class-validator's decorators.
import type { ts as TypeScript } from 'ts-morph';
import { isScalar, MAX_SHAPE_DEPTH, objectOf, withEachField, type Shape } from '../../../syntax/request-shape.js';
import { ts } from '../parser/compiler.js';
import { decoratorsOf, lastNameOf, type Node, type Program } from './program.js';
import { merged, patternOf, type SchemaValues } from './schemas.js';

const DECORATORS = new Map<string, Shape>([
  ['IsEmail', { format: 'email' }],
  ['IsUrl', { format: 'uri' }],
  ['IsUUID', { format: 'uuid' }],
  ['IsDateString', { format: 'date-time' }],
  ['IsISO8601', { format: 'date-time' }],
  ['IsInt', { type: 'integer' }],
  ['IsNumber', { type: 'number' }],
  ['IsNumberString', { pattern: '^\\d+$' }],
  ['IsPositive', { min: 1 }],
  ['ArrayNotEmpty', { min: 1 }],
]);
const VALIDATOR = /^(Is[A-Z]|Min|Max|Length|Matches|Array[A-Z])/;

export class SchemaTypes {
  constructor(
    private readonly program: Program,
    private readonly values: SchemaValues,
  ) {}

  read(node: TypeScript.TypeNode, depth = 0): Shape | undefined {
    return this.inferred(node, depth) ?? this.ofType(this.program.checker.getTypeFromTypeNode(node), depth);
  }

  /** `z.infer<typeof schema>` and the like, which only the package's own types could work out. */
  private inferred(node: TypeScript.TypeNode, depth: number): Shape | undefined {
    if (!ts.isTypeReferenceNode(node) || depth > MAX_SHAPE_DEPTH) return undefined;
    const { checker } = this.program;
    const [argument] = node.typeArguments ?? [];
    if (argument && ts.isTypeQueryNode(argument)) return this.values.read(argument.exprName, depth);
    const named = checker.getSymbolAtLocation(node.typeName);
    const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
    const alias = symbol?.declarations?.find(ts.isTypeAliasDeclaration);
    return alias && this.inferred(alias.type, depth + 1);
  }

  private ofType(given: TypeScript.Type, depth: number): Shape | undefined {
    const { checker } = this.program;
    const type = checker.getNonNullableType(given);
    const members = type.isUnion() ? type.types : [type];
    const [first = type] = members;
    if (depth > MAX_SHAPE_DEPTH) return undefined;
    if (first.flags & ts.TypeFlags.BooleanLike) return { type: 'boolean' };
    if (members.every((member) => member.isLiteral()))
      return { values: members.map(({ value }): unknown => value).filter(isScalar) };
    if (first.flags & ts.TypeFlags.StringLike) return { type: 'string' };
    if (first.flags & ts.TypeFlags.NumberLike) return { type: 'number' };
    if (first.symbol?.name === 'Date') return { type: 'string', format: 'date-time' };
    if (checker.isArrayType(first)) {
      const [item] = checker.getTypeArguments(first as TypeScript.TypeReference);
      return { type: 'array', items: item && this.ofType(item, depth + 1) };
    }
    if (!(first.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return undefined;
    const declaration = first.symbol?.valueDeclaration;
    if (declaration && ts.isClassDeclaration(declaration)) return this.ofClass(declaration, depth);
    return objectOf(first.getProperties().map((property) => [property.name, this.ofProperty(property, depth)]));
  }

  private ofProperty(property: TypeScript.Symbol, depth: number): Shape {
    const optional = (property.flags & ts.SymbolFlags.Optional) !== 0;
    // What is optional deep down is never sent.
    if (optional && depth > 1) return { optional };
    return { ...this.ofType(this.program.checker.getTypeOfSymbol(property), depth + 1), optional };
  }

  private ofClass(declaration: TypeScript.ClassDeclaration, depth: number): Shape {
    const base = declaration.heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0];
    const properties = declaration.members.filter(ts.isPropertyDeclaration);
    const fields = properties.flatMap((property): [string, Shape][] => {
      const symbol = this.program.checker.getSymbolAtLocation(property.name);
      if (!symbol) return [];
      const declared = this.ofProperty(symbol, depth);
      return [
        [symbol.name, this.decorated(property.initializer ? { ...declared, optional: true } : declared, property)],
      ];
    });
    return merged([base && this.ofBase(base.expression, depth), objectOf(fields)]);
  }

  /** A class, or one that Nest's mapped types or `createZodDto` make. */
  private ofBase(node: Node | undefined, depth: number): Shape | undefined {
    const value = node && this.program.valueOf(node);
    if (!value || depth > MAX_SHAPE_DEPTH) return undefined;
    // A class that extends itself must end too.
    if (ts.isClassDeclaration(value)) return this.ofClass(value, depth + 0.1);
    if (!ts.isCallExpression(value)) return undefined;
    const [name, [first, second]] = [lastNameOf(value), value.arguments];
    const all = merged(value.arguments.map((argument) => this.ofBase(argument, depth)));
    if (name === 'PartialType') return withEachField(all, { optional: true });
    if (name !== 'PickType' && name !== 'OmitType') return all.fields ? all : this.values.read(first, depth);
    const names = this.program.valuesOf(second);
    return objectOf(Object.entries(all.fields ?? {}).filter(([key]) => names.includes(key) === (name === 'PickType')));
  }

  private decorated(declared: Shape, property: Node): Shape {
    const { program } = this;
    const decorators = decoratorsOf(property);
    const shape = { ...declared };
    // A validator refuses a missing value, whatever the type says.
    if ([...decorators.keys()].some((name) => VALIDATOR.test(name))) shape.optional = false;
    for (const [name, [first, second]] of decorators) {
      Object.assign(shape, declared.type === 'array' && name !== 'ArrayNotEmpty' ? {} : DECORATORS.get(name));
      if (/^(Min|MinLength|Length|ArrayMinSize)$/.test(name)) shape.min = program.numberOf(first);
      if (/^(Max|MaxLength|ArrayMaxSize)$/.test(name)) shape.max = program.numberOf(first);
      if (name === 'Length') shape.max = program.numberOf(second);
      if (name === 'Matches') shape.pattern = patternOf(first && program.valueOf(first));
      if (/^Is(Enum|In)$/.test(name) && declared.type !== 'array') shape.values = program.valuesOf(first);
      if (name.startsWith('ApiProperty')) Object.assign(shape, this.values.keywords(program.entriesOf(first)));
    }
    return decorators.has('IsOptional') || decorators.has('ValidateIf') ? { ...shape, optional: true } : shape;
  }
}
