// How the frameworks spell what stands in front of a handler. No word means something else in another of them.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** Calls and decorators that only hand their arguments to the framework. */
export const CARRIERS = words(`
  UseGuards UseInterceptors UsePipes UseFilters UseBefore UseAfter UseInterceptor withMiddleware
  Depends Security Middleware
  permission_classes authentication_classes throttle_classes method_decorator
  compose every
`);

/** Of these, the ones that a parameter or a field names as its default or in its type. */
export const INJECTORS = words('Depends Security');

/** Options, keyword arguments and class attributes that list guards. */
export const OPTIONS = words(`
  onRequest preParsing preValidation preHandler preSerialization onSend onResponse onError
  middleware middlewares dependencies auth permission permissions
  decorators method_decorators permission_classes authentication_classes throttle_classes permission_required
`);

/** Decorators that register a route or describe it. */
export const DESCRIBERS = words(`
  get post put patch delete head options trace route api_route api_operation websocket websocket_route
  api_view action controller cbv staticmethod classmethod
  doc response expect marshal_with marshal_list_with param arguments input output
`);

/** Packages whose decorators register a route or describe it, their carriers aside. */
export const DESCRIBING_PACKAGES =
  /^(@nestjs\/(common|swagger)|routing-controllers(-openapi)?|inversify-express-utils|drf_spectacular|drf_yasg|flasgger|functools|typing)\b/;

/** A package's base class that checks requests, as Django's `LoginRequiredMixin` does. */
export const GUARDING_BASE = /(Required|PassesTest|Access)Mixin$/;
