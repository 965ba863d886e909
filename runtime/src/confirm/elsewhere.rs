//! Where a caller's person says yes, if not in their host.

use super::outside::Outside;
use super::{Question, WaitingWrites};
use crate::audit::Approver;
use crate::call::Denial;
use crate::store::Key;

#[derive(Clone, Copy)]
pub(super) enum Elsewhere<'a> {
    /// On the server's own machine. With what a person there types before `approve`.
    OnThisMachine(&'a Outside, &'a str),
    #[cfg(feature = "oauth")]
    OnThePage(&'a super::Approvals),
    /// The caller has signed in, and the server has no pages. Nobody else may say yes for them.
    #[cfg(feature = "oauth")]
    Nowhere,
}

impl<'a> Elsewhere<'a> {
    pub async fn obtain(self, question: Question<'_>) -> Result<Approver, Denial> {
        match self {
            Self::OnThisMachine(outside, command) => outside.obtain(question, command).await,
            #[cfg(feature = "oauth")]
            Self::OnThePage(approvals) => approvals.obtain(question).await,
            #[cfg(feature = "oauth")]
            Self::Nowhere => Err(Denial::Confirmation(format!(
                "{} Nothing was changed, since the person cannot be asked in this host. {}",
                question.notice.summary(),
                crate::oauth::NO_PAGES,
            ))),
        }
    }

    /// Lets the write wait, and says how to approve it. `None` where it cannot wait.
    pub async fn leave_waiting(self, question: Question<'_>) -> Option<String> {
        match self {
            Self::OnThisMachine(outside, command) => {
                outside.leave_waiting(question, command).await.ok()
            }
            #[cfg(feature = "oauth")]
            Self::OnThePage(approvals) => approvals.leave_waiting(question).await.ok(),
            #[cfg(feature = "oauth")]
            Self::Nowhere => None,
        }
    }

    /// Whose yes to this call was there. Afterwards it is not.
    pub async fn redeem(self, question: Question<'_>) -> Option<Approver> {
        let (writes, key) = self.place_of(question)?;
        writes.redeem(&key).await.ok()?
    }

    /// Forgets a write that the person has answered in their host.
    pub async fn withdraw(self, question: Question<'_>) {
        if let Some((writes, key)) = self.place_of(question) {
            writes.withdraw(&key).await;
        }
    }

    fn place_of(self, question: Question) -> Option<(&'a WaitingWrites, Key)> {
        match self {
            Self::OnThisMachine(outside, _) => outside.place_if_in_use(question),
            #[cfg(feature = "oauth")]
            Self::OnThePage(approvals) => Some(approvals.place_of(question)),
            #[cfg(feature = "oauth")]
            Self::Nowhere => None,
        }
    }
}
