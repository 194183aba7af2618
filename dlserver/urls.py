"""Every address that the server answers."""

from django.urls import include, path

from mediator.web.views import errors

urlpatterns = [path("", include("mediator.web.urls")), path("api/", include("mediator.api.urls"))]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
