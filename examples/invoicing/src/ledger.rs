//! The books, held in memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::auth::User;
use crate::error::{Error, Result};

#[derive(Clone, Serialize)]
pub struct Client {
    pub id: u64,
    pub owner: User,
    pub name: String,
    pub note: Option<String>,
    #[serde(skip)]
    pub deleted: bool,
}

#[derive(Clone, Serialize)]
pub struct Invoice {
    pub id: u64,
    pub owner: User,
    pub client_id: u64,
    pub lines: Vec<Line>,
    pub times_sent: u32,
    pub archived: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    pub description: String,
    pub cents: u32,
}

#[derive(Clone, Serialize)]
pub struct Payment {
    pub id: u64,
    pub owner: User,
    pub invoice_id: u64,
    pub amount: i64,
}

#[derive(Default)]
pub struct Ledger {
    last_id: u64,
    pub clients: BTreeMap<u64, Client>,
    pub invoices: BTreeMap<u64, Invoice>,
    pub payments: BTreeMap<u64, Payment>,
    /// The payment that each idempotency key made.
    pub receipts: BTreeMap<(User, String), Payment>,
}

impl Ledger {
    /// Alice has the clients 1 and 2, the draft 3, the sent invoice 4 and the payment 5.
    /// Bob has 6 to 10 in the same way.
    pub fn sample() -> Self {
        let mut ledger = Self::default();
        for owner in ["alice", "bob"] {
            let [client, _] =
                ["Acme", "Globex"].map(|name| ledger.add_client(owner, name, None).id);
            let lines = vec![Line {
                description: "Advice".into(),
                cents: 5000,
            }];
            ledger.add_invoice(owner, client, lines.clone());
            let sent = ledger.add_invoice(owner, client, lines);
            sent.times_sent = 1;
            let sent = sent.id;
            ledger.add_payment(owner, sent, 1000);
        }
        ledger
    }

    fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn add_client(&mut self, owner: User, name: &str, note: Option<String>) -> &mut Client {
        let client = Client {
            id: self.next_id(),
            owner,
            name: name.into(),
            note,
            deleted: false,
        };
        self.clients.entry(client.id).or_insert(client)
    }

    pub fn add_invoice(&mut self, owner: User, client_id: u64, lines: Vec<Line>) -> &mut Invoice {
        let id = self.next_id();
        let invoice = Invoice {
            id,
            owner,
            client_id,
            lines,
            times_sent: 0,
            archived: false,
        };
        self.invoices.entry(id).or_insert(invoice)
    }

    pub fn add_payment(&mut self, owner: User, invoice_id: u64, amount: i64) -> Payment {
        let payment = Payment {
            id: self.next_id(),
            owner,
            invoice_id,
            amount,
        };
        self.payments.entry(payment.id).or_insert(payment).clone()
    }

    pub fn client(&mut self, user: User, id: u64) -> Result<&mut Client> {
        self.clients
            .get_mut(&id)
            .filter(|it| it.owner == user && !it.deleted)
            .ok_or(Error::NotFound)
    }

    pub fn invoice(&mut self, user: User, id: u64) -> Result<&mut Invoice> {
        self.invoices
            .get_mut(&id)
            .filter(|it| it.owner == user)
            .ok_or(Error::NotFound)
    }
}
