from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0002_slow_mode"),
    ]

    operations = [
        migrations.AlterField(
            model_name="utterance",
            name="kind",
            field=models.CharField(
                choices=[
                    ("reply", "Reply"),
                    ("name", "Name"),
                    ("speech", "Speech"),
                    ("thought", "Thought"),
                    ("post", "Post"),
                    ("narration", "Narration"),
                    ("note", "Note"),
                    ("reflection", "Reflection"),
                    ("plan", "Plan"),
                    ("belief", "Belief"),
                    ("picture", "Picture"),
                    ("description", "Description"),
                ],
                max_length=12,
            ),
        ),
    ]
