//! Read-backs in progress.

use std::sync::{Mutex, PoisonError};

use super::Resident;
use super::cache::Ids;
use crate::render_system::{ReadId, TextureId};
use crate::resource::Shared;
use crate::{Error, Result};

/// Where a read's bytes arrive. Dropping the caller's handle to it abandons the read.
pub(crate) type Mailbox = Shared<Mutex<Option<Result<Vec<u8>>>>>;

#[derive(Default)]
pub(super) struct Reads {
    /// Each with its size in bytes.
    open: Vec<(Mailbox, ReadId, usize)>,
    ids: Ids,
}

impl Resident {
    pub fn start_read(&mut self, texture: TextureId, bytes: usize) -> Result<Mailbox> {
        let (id, ()) = self.reads.ids.take(|id| Ok(self.system.start_read(id.into(), texture)?))?;
        let mailbox = Mailbox::new(Mutex::new(None));
        self.reads.open.push((mailbox.clone(), id.into(), bytes));
        Ok(mailbox)
    }

    pub fn is_read_ready(&mut self, mailbox: &Mailbox) -> Result<bool> {
        match self.reads.open.iter().find(|read| read.0 == *mailbox) {
            Some(&(_, id, _)) => Ok(self.system.is_read_ready(id)?),
            None => Ok(true),
        }
    }

    pub fn finish_read(&mut self, mailbox: &Mailbox) -> Result<Vec<u8>> {
        self.end_reads(|other| other == mailbox);
        mailbox.lock().unwrap_or_else(PoisonError::into_inner).take().unwrap_or(Err(Error::StaleRead))
    }

    /// Ends the chosen reads, and waits for those that someone still wants.
    pub fn end_reads(&mut self, is_chosen: impl Fn(&Mailbox) -> bool) {
        for (mailbox, id, size) in self.reads.open.extract_if(.., |read| is_chosen(&read.0)) {
            let mut bytes = (!mailbox.is_last()).then(|| vec![0; size]);
            let result = self.system.finish_read(id, bytes.as_deref_mut());
            *mailbox.lock().unwrap_or_else(PoisonError::into_inner) =
                bytes.map(|bytes| Ok(result.map(|()| bytes)?));
            self.reads.ids.give_back(id.0);
        }
    }
}
