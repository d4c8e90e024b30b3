//! Sending and taking. In each call, the port is ready and the message is of the port's type.

use std::ffi::c_int;
use std::sync::Arc;
use std::{mem, ptr};

use super::layouts::{
    self, Opaque, rcl_client_t, rcl_publisher_t, rcl_service_t, rcl_subscription_t,
    rmw_message_info_t, rmw_request_id_t,
};
use super::ports::Port;
use super::types::MessageKind;
use crate::Error;
use crate::transport::{Reader, RequestId, Requester, Responder, Sender, Writer};
use crate::worker::logged;

const NO_REQUEST: rmw_request_id_t = rmw_request_id_t {
    writer_guid: [0; 16],
    sequence_number: 0,
};

pub(super) struct TopicEnd<H> {
    pub(super) port: Arc<Port<H>>,
    pub(super) kind: MessageKind,
}

pub(super) struct ServiceEnd<H> {
    pub(super) port: Arc<Port<H>>,
    pub(super) request: MessageKind,
    pub(super) response: MessageKind,
}

impl<H> Port<H> {
    /// Has `take` fill a new message. It returns `nothing` if none has arrived.
    fn take(
        &self,
        kind: &MessageKind,
        nothing: c_int,
        take: impl FnOnce(*mut H, Opaque) -> c_int,
    ) -> Option<Vec<u8>> {
        let message = logged("rcl", kind.empty())?;
        let code = take(self.handle.get(), message.data);
        if code == nothing || !self.node.api.went_well(code) {
            return None;
        }
        logged("rcl", message.to_bytes())
    }
}

impl Writer for TopicEnd<rcl_publisher_t> {
    fn write(&self, message: &[u8]) -> Result<(), Error> {
        let (api, message) = (self.port.node.api, self.kind.filled_from(message)?);
        // SAFETY: see the top of the file.
        api.check(unsafe {
            (api.rcl_publish)(self.port.handle.get(), message.data, ptr::null_mut())
        })
    }

    fn has_reader(&self) -> bool {
        let (api, mut count) = (self.port.node.api, 0);
        // SAFETY: see the top of the file.
        api.went_well(unsafe {
            (api.rcl_publisher_get_subscription_count)(self.port.handle.get(), &raw mut count)
        });
        count > 0
    }
}

impl Reader for TopicEnd<rcl_subscription_t> {
    fn take(&mut self) -> Option<(Sender, Vec<u8>)> {
        let api = self.port.node.api;
        // SAFETY: it is only numbers and a pointer.
        let mut info: rmw_message_info_t = unsafe { mem::zeroed() };
        // SAFETY: see the top of the file.
        let take = |port, message| unsafe {
            (api.rcl_take)(port, message, &raw mut info, ptr::null_mut())
        };
        let message =
            self.port
                .take(&self.kind, layouts::RCL_RET_SUBSCRIPTION_TAKE_FAILED, take)?;
        Some((info.publisher_gid.data, message))
    }
}

impl Requester for ServiceEnd<rcl_client_t> {
    fn send(&mut self, request: &[u8]) -> Result<i64, Error> {
        let (api, request, mut number) =
            (self.port.node.api, self.request.filled_from(request)?, 0);
        // SAFETY: see the top of the file.
        api.check(unsafe {
            (api.rcl_send_request)(self.port.handle.get(), request.data, &raw mut number)
        })?;
        Ok(number)
    }

    fn take(&mut self) -> Option<(i64, Vec<u8>)> {
        let (api, mut id) = (self.port.node.api, NO_REQUEST);
        // SAFETY: see the top of the file.
        let take = |port, message| unsafe { (api.rcl_take_response)(port, &raw mut id, message) };
        let response = self
            .port
            .take(&self.response, layouts::RCL_RET_CLIENT_TAKE_FAILED, take)?;
        Some((id.sequence_number, response))
    }

    fn server_count(&self) -> usize {
        let (api, node, client) = (
            self.port.node.api,
            self.port.node.handle.get(),
            self.port.handle.get(),
        );
        let (mut is_available, mut count) = (false, 0);
        // SAFETY: see the top of the file. The name lives as long as the client.
        unsafe {
            api.went_well((api.rcl_service_server_is_available)(
                node,
                client,
                &raw mut is_available,
            ));
            if is_available {
                api.went_well((api.rcl_count_services)(
                    node,
                    (api.rcl_client_get_service_name)(client),
                    &raw mut count,
                ));
            }
        }
        count.max(is_available.into())
    }
}

impl Responder for ServiceEnd<rcl_service_t> {
    fn take(&mut self) -> Option<(RequestId, Vec<u8>)> {
        let (api, mut id) = (self.port.node.api, NO_REQUEST);
        // SAFETY: see the top of the file.
        let take = |port, message| unsafe { (api.rcl_take_request)(port, &raw mut id, message) };
        let request = self
            .port
            .take(&self.request, layouts::RCL_RET_SERVICE_TAKE_FAILED, take)?;
        Some((
            RequestId {
                sender: id.writer_guid,
                number: id.sequence_number,
            },
            request,
        ))
    }

    fn respond(&mut self, request: RequestId, response: &[u8]) -> Result<(), Error> {
        let (api, response) = (self.port.node.api, self.response.filled_from(response)?);
        let mut id = rmw_request_id_t {
            writer_guid: request.sender,
            sequence_number: request.number,
        };
        // SAFETY: see the top of the file.
        api.check(unsafe {
            (api.rcl_send_response)(self.port.handle.get(), &raw mut id, response.data)
        })
    }
}
