//! A private PostgreSQL server for one test, on a free loopback port.

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub(crate) struct Database {
    pub(crate) url: String,
    folder: TempDir,
}

impl Database {
    pub(crate) fn start() -> Self {
        Self::start_with(&[], "")
    }

    /// `files` are put beside the data, and `settings` into its `postgresql.conf`.
    pub(crate) fn start_with(files: &[(&str, String)], settings: &str) -> Self {
        let port = free_port();
        let folder = tempfile::tempdir().unwrap();
        let database = Self { url: format!("postgres://sapper@127.0.0.1:{port}/postgres"), folder };
        chown(database.folder.path(), stand_in_for_root(), None).unwrap();
        assert!(
            database.run("initdb", "--no-sync --auth=trust --username=sapper --encoding=UTF8 --locale=C")
        );
        let own = format!(
            "port = {port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n{settings}"
        );
        for (name, content) in files.iter().chain([&("postgresql.conf", own)]) {
            let path = database.folder.path().join(name);
            fs::write(&path, content).and_then(|()| chown(&path, stand_in_for_root(), None)).unwrap();
            fs::set_permissions(path, fs::Permissions::from_mode(0o600)).unwrap();
        }
        database.start_again();
        database
    }

    pub(crate) fn start_again(&self) {
        let is_up = self.run("pg_ctl", "start --wait --log=log");
        assert!(is_up, "{}", fs::read_to_string(self.folder.path().join("log")).unwrap());
    }

    /// Stops the server abruptly, as a crash would.
    pub(crate) fn stop(&self) {
        self.run("pg_ctl", "stop --wait --mode=immediate");
    }

    fn run(&self, program: &str, arguments: &str) -> bool {
        let mut command = Command::new(programs().join(program));
        command.args(arguments.split(' ')).env("PGDATA", self.folder.path()).current_dir(self.folder.path());
        if let Some(user) = stand_in_for_root() {
            command.uid(user);
        }
        command
            .stdout(Stdio::null())
            .status()
            .unwrap_or_else(|error| panic!("cannot run {program}: {error}"))
            .success()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(crate) fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").and_then(|listener| listener.local_addr()).unwrap().port()
}

/// The folder of PostgreSQL's programs, which Debian keeps off the `PATH`.
pub(super) fn programs() -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    versions
        .map(|version| version.path().join("bin"))
        .filter(|bin| bin.join("initdb").exists())
        .max()
        .unwrap_or_default()
}

/// The `postgres` user's id if the tests run as root, since PostgreSQL refuses to run as root.
fn stand_in_for_root() -> Option<u32> {
    let id =
        rustix::process::geteuid().is_root().then(|| Command::new("id").args(["-u", "postgres"]).output());
    id.map(|id| String::from_utf8(id.unwrap().stdout).unwrap().trim().parse().unwrap())
}
