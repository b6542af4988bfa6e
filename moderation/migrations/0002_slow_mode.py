import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="policy",
            name="slow",
            field=models.PositiveSmallIntegerField(
                blank=True,
                default=0,
                help_text="Seconds that each viewer must leave between messages; 0 for none.",
                validators=[django.core.validators.MaxValueValidator(3600)],
                verbose_name="slow mode",
            ),
        ),
    ]
