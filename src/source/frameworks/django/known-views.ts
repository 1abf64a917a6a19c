// What the view classes of Django and of its best-known packages answer: by package, the handlers and who has them.

const FORM = 'get post put';
const DATED = 'ArchiveIndex YearArchive MonthArchive WeekArchive DayArchive TodayArchive DateDetail Detail List';
const views = (stems: string): string => stems.replace(/\w+/g, '$&View Base$&View');

export const VIEW_CLASSES: Record<string, Record<string, string>> = {
  'django.views': {
    '': 'View',
    get: `TemplateView JavaScriptCatalog JSONCatalog BaseDateListView ${views(DATED)}`,
    [FORM]: `ProcessFormView ${views('Form Create Update')}`,
    'get post delete': views('Delete'),
    'post delete': 'DeletionMixin',
    'get post put patch delete': 'RedirectView',
  },
  'django.contrib.auth.views': {
    get: 'PasswordResetDoneView PasswordResetCompleteView PasswordChangeDoneView',
    post: 'LogoutView',
    [FORM]: 'LoginView PasswordResetView PasswordResetConfirmView PasswordChangeView',
  },
  rest_framework: {
    '': 'APIView GenericAPIView ViewSet GenericViewSet ViewSetMixin',
    get: 'ListAPIView RetrieveAPIView',
    post: 'CreateAPIView ObtainAuthToken',
    delete: 'DestroyAPIView',
    'put patch': 'UpdateAPIView',
    'get post': 'ListCreateAPIView',
    'get put patch': 'RetrieveUpdateAPIView',
    'get delete': 'RetrieveDestroyAPIView',
    'get put patch delete': 'RetrieveUpdateDestroyAPIView',
    list: 'ListModelMixin',
    create: 'CreateModelMixin',
    retrieve: 'RetrieveModelMixin',
    destroy: 'DestroyModelMixin',
    'update partial_update': 'UpdateModelMixin',
    'list retrieve': 'ReadOnlyModelViewSet',
    'list create retrieve update partial_update destroy': 'ModelViewSet',
  },
  rest_framework_simplejwt: {
    post: 'TokenViewBase TokenObtainPairView TokenRefreshView TokenVerifyView TokenBlacklistView',
  },
  drf_spectacular: {
    get: 'SpectacularAPIView SpectacularJSONAPIView SpectacularYAMLAPIView SpectacularSwaggerView SpectacularRedocView',
  },
  django_filters: { get: 'FilterView BaseFilterView' },
  django_tables2: { get: 'SingleTableView' },
};

/** Views that a package has made already, and their methods. */
export const READY_VIEWS: Record<string, string[]> = {
  'rest_framework.authtoken.views.obtain_auth_token': ['post'],
  'rest_framework_simplejwt.views.token_obtain_pair': ['post'],
  'rest_framework_simplejwt.views.token_refresh': ['post'],
  'rest_framework_simplejwt.views.token_verify': ['post'],
};
