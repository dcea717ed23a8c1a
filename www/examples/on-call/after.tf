locals {
  members = ["ana"] # "ben" leaves the team
}

resource "pagerduty_team" "ops" {
  name = "Operations"
}

resource "pagerduty_team_membership" "member" {
  for_each = toset(local.members)
  team_id  = pagerduty_team.ops.id
  user_id  = each.key
}

resource "pagerduty_schedule" "primary" { # was "weekly"
  name      = "Primary"
  time_zone = "Etc/UTC"
  teams     = [pagerduty_team.ops.id]

  layer {
    users                        = local.members
    start                        = "2024-01-01T09:00:00Z"
    rotation_virtual_start       = "2024-01-01T09:00:00Z"
    rotation_turn_length_seconds = 604800
  }

  depends_on = [pagerduty_team_membership.member]
}

resource "pagerduty_escalation_policy" "pager" {
  name  = "Pager"
  teams = [pagerduty_team.ops.id]

  rule {
    escalation_delay_in_minutes = 15

    target {
      type = "schedule_reference"
      id   = pagerduty_schedule.primary.id
    }
  }
}
