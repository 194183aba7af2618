import uuid

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Class",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("path", models.TextField()),
                ("folded_path", models.TextField(unique=True)),
                ("nodes", models.JSONField(default=list)),
                ("defaults", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="State",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identity", models.UUIDField(default=uuid.uuid4)),
                ("generation", models.BigIntegerField(default=0)),
                ("manifest", models.CharField(default="", max_length=80)),
                ("next_document", models.BigIntegerField(default=1)),
                ("next_class", models.BigIntegerField(default=1)),
                ("next_field", models.IntegerField(default=100)),
                ("fields", models.JSONField(null=True)),
                ("nodes", models.JSONField(default=list)),
                ("swept", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="EarlierOrigin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("document", models.BigIntegerField()),
                ("checksum", models.CharField(max_length=64)),
                ("ordinal", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["checksum", "ordinal"], name="catalog_earlier_origin")],
            },
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=80, unique=True)),
                ("language", models.CharField(max_length=8)),
                ("documents", models.IntegerField()),
                ("deleted", models.IntegerField(default=0)),
                ("words", models.BigIntegerField()),
                ("size", models.BigIntegerField()),
                ("parts", models.JSONField()),
                ("deletions", models.CharField(max_length=80, null=True)),
                ("attributes", models.CharField(max_length=80, null=True)),
                (
                    "in_class",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.class"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("identifier", models.TextField(null=True, unique=True)),
                ("fields", models.TextField()),
                ("access", models.TextField()),
                ("file_access", models.TextField()),
                ("embargo_until", models.TextField(null=True)),
                ("pack", models.CharField(max_length=80, null=True)),
                ("pack_index", models.IntegerField()),
                ("size", models.BigIntegerField()),
                ("file", models.CharField(max_length=80, null=True)),
                ("checksum", models.CharField(max_length=64, null=True)),
                ("ordinal", models.BigIntegerField()),
                ("edited", models.TextField()),
                ("files", models.TextField(default="[]")),
                (
                    "in_class",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="catalog.class"
                    ),
                ),
                (
                    "segment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="catalog.segment",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["checksum", "ordinal"], name="catalog_document_origin")],
            },
        ),
    ]
