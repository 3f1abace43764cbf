//! Works out which criteria an edit changed or removed, and which of those await the human.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use patchbay_model::api::{Claim, CriterionChange};

/// Who may have made an edit. With no agents, it was the human.
#[derive(Default)]
pub struct Blame {
    pub agents: Vec<String>,
    pub is_certain: bool,
}

/// Those of `these` that `others` lacks. A claim that is written twice counts twice.
fn without<'a>(these: &'a [Claim], others: &[Claim]) -> Vec<&'a Claim> {
    let mut counts = HashMap::<_, usize>::new();
    others.iter().for_each(|claim| *counts.entry(claim).or_default() += 1);
    let mut takes_one = |claim| counts.get_mut(claim).filter(|count| **count > 0).map(|count| *count -= 1).is_some();
    these.iter().filter(|claim| !takes_one(*claim)).collect()
}

/// Each claim that is gone, with the new one that has its text or its check, or that alone is left over.
fn pair<'a>(gone: Vec<&'a Claim>, new: &mut Vec<&'a Claim>) -> Vec<(&'a Claim, Option<&'a Claim>)> {
    let mut pairs: Vec<_> = gone.into_iter().map(|claim| (claim, None)).collect();
    let likenesses: [fn(&Claim, &Claim) -> bool; 2] =
        [|a, b| a.text == b.text, |a, b| a.check.is_some() && a.check == b.check];
    for is_like in likenesses {
        for (old, after) in pairs.iter_mut().filter(|(_, after)| after.is_none()) {
            *after = new.iter().position(|claim| is_like(old, claim)).map(|index| new.remove(index));
        }
    }
    let mut unpaired: Vec<_> = pairs.iter_mut().filter(|(_, after)| after.is_none()).collect();
    if let ([(_, after)], [_]) = (&mut unpaired[..], &new[..]) {
        *after = new.pop();
    }
    pairs
}

/// Brings `changes` up to date after the criteria have gone from `old` to `new`.
pub fn account_for(changes: &mut Vec<CriterionChange>, old: &[Claim], new: &[Claim], blame: &Blame, at: DateTime<Utc>) {
    let (mut gone, mut added) = (without(old, new), without(new, old));
    // A criterion that is put back needs no answer, and nor does the loss of what had taken its place.
    changes.retain(|change| {
        let Some(index) = added.iter().position(|claim| **claim == change.before) else { return true };
        added.remove(index);
        gone.iter().position(|claim| Some(*claim) == change.after.as_ref()).map(|index| gone.remove(index));
        false
    });
    for (before, after) in pair(gone, &mut added) {
        let (before, after) = (before.clone(), after.cloned());
        match changes.iter_mut().find(|change| change.after.as_ref() == Some(&before)) {
            Some(change) => {
                let others: Vec<_> = blame.agents.iter().filter(|it| !change.agents.contains(it)).cloned().collect();
                change.agents.extend(others);
                (change.after, change.at) = (after, at);
            }
            None if blame.agents.is_empty() => {}
            None => changes.push(CriterionChange {
                before,
                after,
                agents: blame.agents.clone(),
                is_certain: blame.is_certain,
                at,
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step is who edits, and the criteria afterwards as `text=check`.
    fn pending(steps: &[(&str, &str)]) -> Vec<String> {
        let claim = |it: &str| Claim { text: it[..1].to_owned(), check: it.get(2..).map(str::to_owned) };
        let show = |it: &Claim| format!("{}={}", it.text, it.check.as_deref().unwrap_or_default());
        let (mut changes, mut old) = (Vec::new(), ["a=1", "b=2", "c"].map(claim).to_vec());
        for (who, criteria) in steps {
            let new: Vec<_> = criteria.split_whitespace().map(claim).collect();
            let agents = Vec::from_iter((*who == "agent").then(|| "A".to_owned()));
            account_for(&mut changes, &old, &new, &Blame { agents, is_certain: true }, Utc::now());
            old = new;
        }
        changes
            .iter()
            .map(|it| format!("{} {}", show(&it.before), it.after.as_ref().map_or("gone".into(), show)))
            .collect()
    }

    #[test]
    fn only_what_an_agent_changed_or_removed_awaits_the_human() {
        for (steps, expected) in [
            (&[("agent", "c b=2 a=1 d=4")][..], &[][..]),
            (&[("human", "a=9")], &[]),
            (&[("agent", "a=9 x=2")], &["a=1 a=9", "b=2 x=2", "c= gone"]),
            (&[("agent", "a=1 b=2 c=true")], &["c= c=true"]),
            (&[("agent", "a=1 b=2 z=0")], &["c= z=0"]),
            (&[("agent", "a=9 b=2 c"), ("agent", "a=8 b=2 c")], &["a=1 a=8"]),
            (&[("agent", "a=9 b=2 c"), ("agent", "a=1 b=2 c")], &[]),
            (&[("agent", "b=2 c"), ("human", "b=3 c")], &["a=1 gone"]),
            (&[("agent", "a=1 b=2 c d=4"), ("agent", "a=1 b=2 c")], &["d=4 gone"]),
            (&[("agent", "a=1 a=1 c")], &["b=2 a=1"]),
        ] {
            assert_eq!(pending(steps), expected, "{steps:?}");
        }
    }
}
