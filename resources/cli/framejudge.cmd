@echo off
rem The packaged app's command line. Add this folder to PATH.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\FrameJudge.exe" --no-deprecation "%~dp0..\app.asar\bin\framejudge.js" %*
exit /b %errorlevel%
