"""The API's addresses."""

from django.urls import path, re_path

import mediator.web.urls  # noqa: F401  # registers the converter `id`
from mediator.api.endpoints import endpoint, nowhere
from mediator.api.views import description, files, jobs, statements

urlpatterns = [
    path("v1/", description.page, name="api"),
    path("v1/openapi.json", endpoint(GET=description.as_json), name="openapi"),
    path("v1/dlsql", endpoint(POST=statements.run)),
    path("v1/uploads", endpoint(POST=jobs.upload)),
    path("v1/jobs/<id:job_id>", endpoint(GET=jobs.job)),
    path("v1/documents/<id:document_id>/file", endpoint(GET=files.download_main)),
    path("v1/documents/<id:document_id>/files", endpoint(GET=files.listed)),
    path("v1/documents/<id:document_id>/files/<str:name>", endpoint(GET=files.download, PUT=files.put)),
    re_path("^(?!v1$)", nowhere),  # /api/v1 is redirected to the page
]
