"""Making the first manager's account."""

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from mediator.errors import NotFoundError
from mediator.web import invitation


@never_cache
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not invitation.is_open(token):
        raise _dead_link()
    form: UserCreationForm[User] = UserCreationForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "web/welcome.html", {"form": form})
    user = form.save(commit=False)
    if not invitation.accept(token, user):
        raise _dead_link()
    login(request, user)
    return redirect("home")


def _dead_link() -> NotFoundError:
    advice = _("If the library has a manager, sign in. Otherwise use the link that the running server has printed.")
    return NotFoundError(_("this link has been used, or is no longer valid"), suggestion=advice)
