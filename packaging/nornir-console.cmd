@echo off
rem The command line of the Windows package: the app's own program as a plain Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Nornir Console.exe" "%~dp0..\resources\app.asar\scripts\nornir-console.js" %*
exit /b %errorlevel%
