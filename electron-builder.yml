appId: org.nornir.console
productName: Nornir Console
icon: electron/desktop/icons/app.png
artifactName: ${name}-${version}-${os}-${arch}.${ext}
publish: null

files:
  - out/{main,preload,renderer}/**
  - scripts/nornir-console.js
  - scripts/setup/{cache,node,programs,start-cli}.js
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/**/*.map'
extraFiles:
  - { from: out/renderer/LICENSES.md, to: LICENSES.window.md }
electronLanguages: [en, en-US]

# better-sqlite3 ships Node-API binaries for every platform, which serve Electron as they are.
npmRebuild: false
asarUnpack: ['**/*.node']

electronFuses:
  # The command line is this same program run as Node: that is what lets ssh and git hooks use it with no display.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  resetAdHocDarwinSignature: true

linux:
  # scripts/package-linux.ts makes the .deb and the .tar.gz of this folder.
  target: dir
  # `nornir-console` is the command line.
  executableName: nornir-console-desktop
  extraFiles:
    - { from: packaging/nornir-console, to: bin/nornir-console }

mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  extraFiles:
    - { from: packaging/nornir-console, to: bin/nornir-console }

win:
  target: [nsis, zip]
  extraFiles:
    - { from: packaging/nornir-console.cmd, to: bin/nornir-console.cmd }
