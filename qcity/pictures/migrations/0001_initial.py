import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import qcity.pictures.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("world", "0004_pictures"),
    ]

    operations = [
        migrations.CreateModel(
            name="Picture",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.SlugField(
                        default=qcity.pictures.models.new_key,
                        help_text="In its address. A copy of the town keeps it.",
                        max_length=32,
                    ),
                ),
                ("jpeg", models.BinaryField()),
                ("utterance", models.BigIntegerField(help_text="What stands for it in reports and takedowns.")),
                (
                    "description",
                    models.BigIntegerField(help_text="The latest utterance that says what it shows.", null=True),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(help_text="When a model should next try to describe it.", null=True)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.TextField(blank=True, help_text="Why the last try failed.")),
                (
                    "town",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pictures",
                        to="world.town",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("town", "key"), name="picture_key")],
            },
        ),
    ]
