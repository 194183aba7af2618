import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [("jobs", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to="jobs.job"
                    ),
                ),
                ("folder", models.CharField(db_index=True, max_length=40)),
                ("origins", models.JSONField(default=list)),
                ("unsent", models.JSONField(default=list)),
                ("documents", models.BigIntegerField(null=True)),
                ("sequels", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notices", to="api.upload"
                    ),
                ),
            ],
        ),
    ]
