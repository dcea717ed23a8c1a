//! Version constraints. Terraform's `~>` and its partial versions differ from those of semver libraries.

/// Whether a release meets constraints such as `>= 1.5, < 2.0`, or `None` if they cannot be read.
pub(crate) fn meets(constraints: &str, release: &str) -> Option<bool> {
    let release = numbers(release)?;
    constraints.split(',').try_fold(true, |so_far, one| Some(meets_one(one, &release)? && so_far))
}

/// Unlike `required_version`, a provider's constraint may name a prerelease, and has no `v` or fourth number.
pub(super) fn is_provider_constraint(constraints: &str) -> bool {
    let any_release = [0; 3];
    constraints.split(',').all(|constraint| {
        let release = constraint.split(['-', '+']).next().unwrap_or_default();
        !release.contains('v')
            && release.matches('.').count() < 3
            && meets_one(release, &any_release).is_some()
    })
}

fn meets_one(constraint: &str, release: &[u64]) -> Option<bool> {
    let (operator, version) = constraint.split_at(constraint.find(|c: char| c.is_ascii_alphanumeric())?);
    let wanted = numbers(version)?;
    let padded = |version: &[u64]| {
        let mut padded = version.to_vec();
        padded.resize(release.len().max(wanted.len()), 0);
        padded
    };
    let order = padded(release).cmp(&padded(&wanted));
    Some(match operator.trim() {
        "" | "=" => order.is_eq(),
        "!=" => order.is_ne(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        // Only the last number that is written may grow.
        "~>" => order.is_ge() && wanted.len() <= release.len() && release.starts_with(wanted.split_last()?.1),
        _ => return None,
    })
}

/// Like Terraform, it takes no prerelease, and passes over what follows a `+`.
fn numbers(version: &str) -> Option<Vec<u64>> {
    let version = version.trim().trim_start_matches('v').split('+').next()?;
    version.split('.').map(|part| part.parse().ok()).collect()
}
