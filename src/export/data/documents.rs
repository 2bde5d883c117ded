//! The static build as a back end: it collects the documents that any other is sent.

use std::collections::HashMap;

use crate::index::{Document, DocumentId, IndexError, Writer};

#[derive(Default)]
pub(crate) struct Documents(HashMap<DocumentId, Document>);

impl Documents {
    /// Takes out those that have `key`, in the order that breaks ties.
    pub(in crate::export) fn take_with(&mut self, key: &str) -> Vec<Document> {
        let having = self
            .0
            .extract_if(|_, document| document.keys.iter().any(|own| own == key));
        let mut documents: Vec<Document> = having.map(|(_, document)| document).collect();
        documents.sort_unstable_by(|a, b| a.order.cmp(&b.order));
        documents
    }
}

impl Writer for Documents {
    fn put(&mut self, id: DocumentId, document: Document) -> Result<(), IndexError> {
        self.0.insert(id, document);
        Ok(())
    }

    fn delete(&mut self, id: DocumentId) -> Result<(), IndexError> {
        self.0.remove(&id);
        Ok(())
    }
}
