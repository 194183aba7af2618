from django.db import models


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    id: int
    kind = models.CharField(max_length=40)
    arguments = models.TextField()
    """JSON, which its kind defines."""
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED, db_index=True)
    who = models.TextField()
    by_manager = models.BooleanField(default=False)
    cause = models.TextField(null=True)
    """A `request.Cause`, as JSON; none for what the library does by itself."""
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    message = models.TextField(default="")
    created = models.DateTimeField(auto_now_add=True)
    finished = models.DateTimeField(null=True)
    host = models.TextField(default="")
    pid = models.IntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    """Its driver keeps moving this on. Once it has passed, any mediator may take the job."""

    def while_ours(self) -> "models.QuerySet[Job]":
        """This job, unless it has been cancelled or taken over since it was claimed."""
        return Job.objects.filter(id=self.id, state=Job.State.RUNNING, host=self.host, pid=self.pid)


class Failure(models.Model):
    """A file or a record that a job left out."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="failures")
    name = models.TextField()
    line = models.BigIntegerField(null=True)
    cause = models.TextField()
