from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("audience", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="reply",
            name="key",
            field=models.CharField(blank=True, help_text="The sender's Idempotency-Key.", max_length=255),
        ),
        migrations.AddConstraint(
            model_name="reply",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("viewer", "key"), name="reply_key_once"
            ),
        ),
    ]
