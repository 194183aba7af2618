"""Users and groups are Django's own. A manager is a superuser, and a curator is staff."""

import hashlib

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone


class Token(models.Model):
    id: int
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.TextField(null=True)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)
    last_used = models.DateTimeField(null=True)

    @staticmethod
    def digest_of(secret: str) -> str:
        """A token is 256 random bits, so it needs neither salt nor a slow hash."""
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class SignInAttempt(models.Model):
    """One that has failed lately, or whose password is being checked."""

    id: int
    account = models.CharField(max_length=64, db_index=True)
    """A hash of the name, since people type their password there by mistake."""
    address = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(default=timezone.now, db_index=True)
