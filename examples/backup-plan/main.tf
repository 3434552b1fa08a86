resource "aws_backup_plan" "nightly" {
  name = "nightly"

  rule {
    rule_name         = "keep-two-weeks"
    target_vault_name = "Default"
    schedule          = "cron(0 3 * * ? *)"

    lifecycle {
      delete_after = 14
    }
  }
}
