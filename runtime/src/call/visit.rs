//! Sends the person to one of the server's pages, and waits for them there.

use super::{Answer, Asked, Call, Decision, Denial, Link, Query, VALIDITY, WAIT_FOR_A_CLICK};
use std::time::{Duration, Instant};

/// What the page has done may be in Redis, by way of another replica.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(PartialEq)]
pub enum Visit {
    Finished,
    /// The person has said that they will not go there.
    Declined,
    /// They may still go there, if they are told the address.
    Unfinished,
}

impl Call {
    /// Has the host offer `link`, if it can. Under a stateless revision that ends this round.
    pub async fn send_to_page<F: Future<Output = Result<bool, Denial>>>(
        &self,
        key: &str,
        link: Link,
        is_finished: impl Fn() -> F,
    ) -> Result<Visit, Denial> {
        let query = Query::Link(link.clone());
        let answer = match self.caller.ask(key, &query, &|_| true) {
            Asked::Answered(answer) => Some(answer),
            Asked::Waiting(answer) => self.wait_for_the_person(answer).await.flatten(),
            Asked::Unable => None,
            Asked::NextRound => {
                self.caller.keep(key, true.into());
                return Err(Denial::NextRound);
            }
        };
        let was_opened = matches!(answer, Some(Answer::Link(Decision::Yes)));
        let longest = match (answer, self.caller.task()) {
            (Some(Answer::Link(Decision::No)), _) => return Ok(Visit::Declined),
            (_, Some(task)) => {
                task.say(format!("{} It waits for the person at {}", link.message, link.url));
                VALIDITY - WAIT_FOR_A_CLICK
            }
            _ if was_opened => WAIT_FOR_A_CLICK,
            _ => Duration::ZERO,
        };
        let began = Instant::now();
        while !is_finished().await? {
            if began.elapsed() >= longest {
                return Ok(Visit::Unfinished);
            }
            let pause = tokio::time::sleep(POLL_INTERVAL);
            self.wait_for_the_person(pause).await.ok_or(Denial::Cancelled)?;
        }
        if was_opened {
            self.caller.report_finished(&link);
        }
        Ok(Visit::Finished)
    }

    /// Whether an earlier round of this call has offered the link under `key`.
    pub fn has_offered_page(&self, key: &str) -> bool {
        self.caller.recall(key).is_some()
    }
}
