from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("world", "0003_own_words"),
    ]

    operations = [
        migrations.AddField(
            model_name="thing",
            name="description",
            field=models.BigIntegerField(blank=True, help_text="The approved utterance of what that shows.", null=True),
        ),
        migrations.AddField(
            model_name="thing",
            name="picture",
            field=models.CharField(blank=True, default="", help_text="The key of the picture on it.", max_length=32),
        ),
    ]
