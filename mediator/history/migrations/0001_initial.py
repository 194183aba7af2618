import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("title", models.TextField(null=True)),
                ("access", models.TextField()),
                ("removed", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("who", models.TextField()),
                ("by_manager", models.BooleanField(default=False)),
                ("statement", models.TextField()),
                ("job", models.BigIntegerField(null=True, unique=True)),
                ("documents", models.BigIntegerField(default=0)),
                ("added", models.JSONField(default=list)),
                ("classes", models.JSONField(default=dict)),
                ("fields", models.JSONField(default=dict)),
                ("kind", models.TextField(null=True)),
                ("data", models.JSONField(null=True)),
                ("store_keys", models.JSONField(default=list)),
                ("is_undone", models.BooleanField(default=False)),
                ("is_final", models.BooleanField(default=False)),
                (
                    "undoes",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="history.entry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("document", models.BigIntegerField(db_index=True)),
                ("before", models.TextField()),
                ("after", models.TextField(null=True)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="history.entry"
                    ),
                ),
            ],
        ),
    ]
