from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("agents", "0004_help_texts"),
    ]

    operations = [
        migrations.AddField(
            model_name="adapter",
            name="changes",
            field=models.JSONField(default=list, help_text="Choices that the exam found likelier or less likely."),
        ),
        migrations.AddField(
            model_name="adapter",
            name="dream",
            field=models.JSONField(default=dict, help_text="The dream that mattered most, as viewers are shown it."),
        ),
        migrations.AddField(
            model_name="adapter",
            name="untold",
            field=models.BooleanField(default=False, help_text="Whether the town has yet to be told of those."),
        ),
        migrations.AddField(
            model_name="experience",
            name="before",
            field=models.JSONField(default=dict, help_text="The resident's needs and water when it began."),
        ),
        migrations.AddField(
            model_name="experience",
            name="deed",
            field=models.TextField(blank=True, help_text="The label of the option that it was."),
        ),
        migrations.AddField(
            model_name="experience",
            name="move",
            field=models.BooleanField(default=False, help_text="Whether it was a turn of talk."),
        ),
        migrations.AddField(
            model_name="experience",
            name="outcome",
            field=models.JSONField(default=dict, help_text="What it changed. `agents.sleep.foresight` has the terms."),
        ),
        migrations.AddField(
            model_name="experience",
            name="promised",
            field=models.JSONField(default=list, help_text="The numbers of the promises that were given or got in it."),
        ),
        migrations.AddField(
            model_name="experience",
            name="settled",
            field=models.JSONField(default=dict, help_text="By number, the outcomes of promises that ended meanwhile."),
        ),
        migrations.AddField(
            model_name="experience",
            name="whom",
            field=models.TextField(blank=True, help_text="The slug of the resident that it was done with."),
        ),
        migrations.AddIndex(
            model_name="adapter",
            index=models.Index(
                condition=models.Q(("status", "passed"), ("untold", True)), fields=["mind"], name="adapter_untold"
            ),
        ),
    ]
