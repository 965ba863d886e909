//! The connection to Redis.

use super::{REDIS_URL, StoreError, Stored};
use crate::log::{self, Level};
use crate::util::lock;
use redis::aio::MultiplexedConnection;
use redis::{Cmd, FromRedisValue, RedisResult};
use std::sync::Mutex;
use std::time::Duration;
use tokio::time::timeout;

/// For one attempt, connecting included.
const TIMEOUT: Duration = Duration::from_millis(1500);

/// Whether a command that got no answer may be sent again. The first may still arrive.
#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    /// At worst an entry is then found missing, and a write is refused.
    Retry,
    /// A late insert could bring back an entry that has been used since.
    GiveUp,
}

pub struct Link {
    client: redis::Client,
    connection: Mutex<Option<MultiplexedConnection>>,
}

impl Link {
    pub fn new(url: &str) -> Result<Self, String> {
        crate::outbound::prepare_tls();
        // The library's own error could quote the password in the URL.
        let client = redis::Client::open(url).map_err(|_| {
            format!("{REDIS_URL}: this is not an address such as redis://host:6379 or rediss://host:6380")
        })?;
        Ok(Self { client, connection: Mutex::default() })
    }

    /// A kept connection may have been closed or cut off since, so it gets one retry on a new one.
    pub fn run<T: FromRedisValue + Send>(
        &self,
        command: Cmd,
        on_failure: OnFailure,
    ) -> Stored<'_, T> {
        Box::pin(async move {
            let kept = lock(&self.connection).clone();
            if let Some(mut connection) = kept {
                let attempt = timeout(TIMEOUT, command.query_async(&mut connection)).await;
                if let Ok(Ok(reply)) = attempt {
                    return Ok(reply);
                }
                *lock(&self.connection) = None;
                if on_failure == OnFailure::GiveUp {
                    return Err(StoreError::RedisUnreachable);
                }
            }
            match timeout(TIMEOUT, self.send_on_a_new_connection(&command)).await {
                Ok(Ok(reply)) => Ok(reply),
                Ok(Err(error)) => {
                    log::write(
                        Level::Error,
                        format_args!("event=redis_failed cause=\"{}\"", cause(&error)),
                    );
                    Err(StoreError::RedisUnreachable)
                }
                Err(_) => Err(StoreError::RedisUnreachable),
            }
        })
    }

    async fn send_on_a_new_connection<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        // `run` keeps the time, for the whole attempt.
        let config = redis::AsyncConnectionConfig::new()
            .set_connection_timeout(None)
            .set_response_timeout(None);
        let mut connection =
            self.client.get_multiplexed_async_connection_with_config(&config).await?;
        let reply = command.query_async(&mut connection).await?;
        *lock(&self.connection) = Some(connection);
        Ok(reply)
    }
}

/// The error's own text could quote what was sent.
fn cause(error: &redis::RedisError) -> &str {
    match error.to_string().contains("certificate") {
        true => "its certificate is not trusted; see SSL_CERT_FILE",
        false => error.category(),
    }
}
