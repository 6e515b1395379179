//! Private instances of RabbitMQ and InfluxDB on loopback. Each comes back when a test kills it.

mod kept;

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell::{Run, command, create_empty_folder};
use crate::tools::debian;
pub use kept::Kept;

/// Words for `env`, ahead of each program: variables, or a command that enters another network.
pub type Entry = Vec<String>;

pub struct Services {
    pub folder: PathBuf,
    pub amqp: String,
    pub influx: String,
    _running: [Kept; 3],
}

impl Services {
    /// They take a while to listen, and their clients wait for that.
    pub fn start(folder: PathBuf, entry: &Entry) -> Result<Self> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        debian::require(&["setpriv", "pkill"], path, &["util-linux", "procps"])?;
        create_empty_folder(&folder)?;
        let rabbit = debian::unpacked(&["rabbitmq-server", "erlang-base"])?;
        let influxd = debian::unpacked(&["influxdb"])?.join("usr/bin/influxd");
        let [amqp, erlang, names, http, backup] = free_ports()?;
        let database = database(entered(entry, &influxd), &folder, [http, backup]);
        let [name_server, broker] = broker(entry, &rabbit, &folder, [amqp, erlang, names])?;
        Ok(Self {
            amqp: format!("amqp://guest:guest@127.0.0.1:{amqp}"),
            influx: format!("http://127.0.0.1:{http}"),
            _running: [
                Kept::start(&folder, "epmd", name_server)?,
                Kept::start(&folder, "broker", broker)?,
                Kept::start(&folder, "database", database)?,
            ],
            folder,
        })
    }

    /// Tells a test where they are. It kills one by the process group in `NAME.pid`.
    pub fn describe_to<'c>(&self, test: &'c mut Command) -> &'c mut Command {
        test.env("SERVICES", &self.folder).env("AMQP", &self.amqp).env("INFLUX", &self.influx)
    }
}

fn database(mut influxd: Command, folder: &Path, [http, backup]: [u16; 2]) -> Command {
    influxd.args(["-config", "/dev/null"]).env("INFLUXDB_REPORTING_DISABLED", "true");
    influxd.env("INFLUXDB_BIND_ADDRESS", format!("127.0.0.1:{backup}"));
    influxd.env("INFLUXDB_HTTP_BIND_ADDRESS", format!("127.0.0.1:{http}"));
    influxd.env("INFLUXDB_META_DIR", folder.join("meta"));
    influxd.env("INFLUXDB_DATA_DIR", folder.join("data"));
    influxd.env("INFLUXDB_DATA_WAL_DIR", folder.join("wal"));
    influxd
}

/// Erlang's name server, and RabbitMQ.
fn broker(
    entry: &Entry,
    unpacked: &Path,
    folder: &Path,
    [amqp, erlang, names]: [u16; 3],
) -> Result<[Command; 2]> {
    fs::write(folder.join("rabbitmq.conf"), format!("listeners.tcp.1 = 127.0.0.1:{amqp}\n"))?;
    fs::write(folder.join("plugins"), "[].")?;
    let runtime = unpacked.join("usr/lib/erlang");
    let programs = only_in(&runtime, "erts-")?.join("bin");
    // Debian's `erl` is a script that knows only its place under /usr.
    std::os::unix::fs::symlink(programs.join("erlexec"), folder.join("erl"))?;
    let mut name_server = entered(entry, &programs.join("epmd"));
    name_server.args(["-address", "127.0.0.1", "-port", &names.to_string()]);

    let release = only_in(&unpacked.join("usr/lib/rabbitmq/lib"), "rabbitmq_server-")?;
    let mut broker = entered(entry, &release.join("sbin/rabbitmq-server"));
    let at = |name: &str| folder.join(name).display().to_string();
    broker.with_path(&[folder.into()])?.env("ROOTDIR", &runtime).env("BINDIR", &programs).envs([
        ("EMU", "beam".into()),
        ("PROGNAME", "erl".into()),
        // With this, its script becomes the broker, which so ends when we do.
        ("RUNNING_UNDER_SYSTEMD", "true".into()),
        ("HOME", at("")),
        ("ERL_EPMD_ADDRESS", "127.0.0.1".into()),
        ("ERL_EPMD_PORT", names.to_string()),
        ("RABBITMQ_NODENAME", "test@localhost".into()),
        ("RABBITMQ_DIST_PORT", erlang.to_string()),
        ("RABBITMQ_CONFIG_FILE", at("rabbitmq.conf")),
        ("RABBITMQ_ENABLED_PLUGINS_FILE", at("plugins")),
        ("RABBITMQ_MNESIA_BASE", at("queues")),
        ("RABBITMQ_LOG_BASE", at("")),
        (
            "ERL_FLAGS",
            "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdio none".into(),
        ),
    ]);
    Ok([name_server, broker])
}

/// It ends with the thread that starts it, even if this program is killed.
pub fn entered(entry: &Entry, program: &Path) -> Command {
    let mut entered = command("env");
    entered.args(entry).args(["setpriv", "--pdeathsig", "KILL"]).arg(program);
    entered
}

fn free_ports<const N: usize>() -> Result<[u16; N]> {
    let listeners: Vec<_> =
        (0..N).map(|_| TcpListener::bind("127.0.0.1:0")).collect::<Result<_, _>>()?;
    let ports: Vec<_> = listeners.iter().map(TcpListener::local_addr).collect::<Result<_, _>>()?;
    Ok(std::array::from_fn(|at| ports[at].port()))
}

/// A folder whose name goes on with a version.
fn only_in(folder: &Path, start: &str) -> Result<PathBuf> {
    let mut entries = fs::read_dir(folder)?.flatten();
    let found = entries.find(|entry| entry.file_name().to_string_lossy().starts_with(start));
    Ok(found.with_context(|| format!("{} has no {start}", folder.display()))?.path())
}
