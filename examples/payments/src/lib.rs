//! A ledger in which each account holds one currency.

use adversarial_macros::adversarial_operation;

/// Names an account of one [`Ledger`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AccountId(usize);

/// What an amount is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Currency {
    Eur,
    Jpy,
}

/// Why no money moved.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    NoSuchAccount,
    WrongCurrency,
    OutOfRange,
}

struct Account {
    currency: Currency,
    /// In the currency's smallest unit.
    balance: u64,
}

/// Every account.
#[derive(Default)]
pub struct Ledger {
    accounts: Vec<Account>,
}

impl Ledger {
    /// Opens an account with nothing in it.
    pub fn open(&mut self, currency: Currency) -> AccountId {
        self.accounts.push(Account {
            currency,
            balance: 0,
        });
        AccountId(self.accounts.len() - 1)
    }

    /// What the account holds.
    pub fn balance(&self, account_id: AccountId) -> Option<u64> {
        self.accounts
            .get(account_id.0)
            .map(|account| account.balance)
    }

    /// Adds money.
    #[adversarial_operation]
    pub fn deposit(
        &mut self,
        account_id: AccountId,
        amount: u64,
        currency: Currency,
    ) -> Result<(), Refusal> {
        let balance = self.balance_in(account_id, currency)?;
        *balance = balance.checked_add(amount).ok_or(Refusal::OutOfRange)?;
        Ok(())
    }

    /// Takes money out.
    #[adversarial_operation]
    pub fn withdraw(
        &mut self,
        account_id: AccountId,
        amount: u64,
        currency: Currency,
    ) -> Result<(), Refusal> {
        let balance = self.balance_in(account_id, currency)?;
        *balance = balance.checked_sub(amount).ok_or(Refusal::OutOfRange)?;
        Ok(())
    }

    fn balance_in(
        &mut self,
        account_id: AccountId,
        currency: Currency,
    ) -> Result<&mut u64, Refusal> {
        let account = self
            .accounts
            .get_mut(account_id.0)
            .ok_or(Refusal::NoSuchAccount)?;
        if account.currency != currency {
            return Err(Refusal::WrongCurrency);
        }
        Ok(&mut account.balance)
    }
}
