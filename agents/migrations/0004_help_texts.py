from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("agents", "0003_listening")]

    operations = [
        migrations.AlterField(
            model_name="mind",
            name="noticed",
            field=models.JSONField(default=list, help_text="The objects it has seen, as `world.sightings` keeps them."),
        ),
        migrations.AlterField(
            model_name="mind",
            name="story",
            field=models.JSONField(default=dict, help_text="Beliefs and wants. `agents.inner` has the shape."),
        ),
    ]
