//! Totals of tokens and cost, for each agent and for the workspace, and the caps on them.

use patchbay_model::api::{Cap, CapChange, ContextFill, Empty, Session, Spender, Spending, Usage};
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Result, SessionId};

use crate::Engine;
use crate::access::Access;

fn of(all: &[Spending], node: Option<&NodeId>) -> Spending {
    let known = all.iter().find(|it| it.node.as_ref() == node).cloned();
    known.unwrap_or_else(|| Spending { node: node.cloned(), ..Spending::default() })
}

impl Engine {
    /// The agent's, then the workspace's.
    async fn totals(&self, agent: &NodeId) -> Result<[Spending; 2]> {
        let all = self.store.spending().await?;
        Ok([of(&all, Some(agent)), of(&all, None)])
    }

    pub(crate) async fn check_caps(&self, agent: &NodeId) -> Result<()> {
        for Spending { node, usage, cap } in self.totals(agent).await? {
            let reached = match cap {
                Cap { tokens: Some(cap), .. } if usage.tokens() >= cap => format!("{cap} tokens"),
                Cap { cost: Some(cap), .. } if usage.cost >= cap => format!("${cap}"),
                _ => continue,
            };
            let spender = if node.is_some() { "The agent" } else { "The workspace" };
            let message = format!("{spender} has reached its cap of {reached}. Raise the cap, or reset the total.");
            return Err(Error::new(Code::Denied, message));
        }
        Ok(())
    }

    pub(crate) async fn count_usage(
        &self,
        agent: &NodeId,
        session: &SessionId,
        usage: Usage,
        mut fill: Option<ContextFill>,
    ) -> Result<()> {
        let writing = self.chats.writing.lock().await;
        let mut totals = self.totals(agent).await?;
        totals.iter_mut().for_each(|total| total.usage += usage);
        self.store.save_spending(&totals).await?;
        drop(writing);
        let mut next = Some(session.clone());
        while let Some(id) = next {
            let count = |session: &mut Session| {
                session.usage += usage;
                session.context = fill.take().or(session.context);
            };
            next = self.change_session(&id, count).await?.parent;
        }
        Ok(())
    }

    /// For a fork, which starts with nothing spent.
    pub(crate) async fn inherit_cap(&self, heir: &NodeId, original: &NodeId) -> Result<()> {
        let cap = of(&self.store.spending().await?, Some(original)).cap;
        self.usage_set_cap(CapChange { node: Some(heir.clone()), cap }).await.map(drop)
    }

    async fn change_spending(&self, node: Option<NodeId>, change: impl FnOnce(&mut Spending)) -> Result<Spending> {
        if let Some(node) = &node
            && !self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Write)?.is_chat()
        {
            return Err(Error::unsupported("Usage is counted only for a chat: the built-in agent, ACP or Pi's RPC."));
        }
        let _writing = self.chats.writing.lock().await;
        let mut spending = of(&self.store.spending().await?, node.as_ref());
        change(&mut spending);
        self.store.save_spending(std::slice::from_ref(&spending)).await.map(|()| spending)
    }

    /// The workspace's comes first.
    pub(crate) async fn usage_list(&self, _: Empty) -> Result<Vec<Spending>> {
        let (all, canvas) = (self.store.spending().await?, self.canvas());
        let agents = canvas.nodes.iter().filter(|node| node.is_chat()).map(|node| Some(&node.id));
        Ok([None].into_iter().chain(agents).map(|node| of(&all, node)).collect())
    }

    pub(crate) async fn usage_set_cap(&self, CapChange { node, cap }: CapChange) -> Result<Spending> {
        if cap.cost.is_some_and(|cost| cost < 0.0) {
            return Err(Error::invalid("A cap on `cost` cannot be negative."));
        }
        self.change_spending(node, |spending| spending.cap = cap).await
    }

    pub(crate) async fn usage_reset(&self, Spender { node }: Spender) -> Result<Spending> {
        self.change_spending(node, |spending| spending.usage = Usage::default()).await
    }
}
