from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="class",
            name="defaults",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="document",
            name="files",
            field=models.TextField(default="[]"),
        ),
        migrations.AddField(
            model_name="state",
            name="fields",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="state",
            name="next_field",
            field=models.IntegerField(default=100),
        ),
    ]
