@echo off
rem Written by "hol-guard install", which replaces it.
setlocal
for /f "delims==" %%v in ('set NODE_ 2^>nul') do set "%%v="
set "node={{node}}"
if not exist "%node%" set "node=%ProgramFiles%\nodejs\node.exe"
set "HOL_GUARD_LAUNCHER_HOME={{guardHome}}"
if not "%~1"=="hook" "%node%" "{{boot}}" %* & exit /b
rem A hook that ran to its end adds the offset to its exit code, so a damaged runtime cannot pass for an allow.
"%node%" "{{boot}}" %* --exit-offset 100
if %errorlevel%==100 exit /b 0
if %errorlevel%==101 exit /b 1
if %errorlevel%==102 exit /b 2
echo hol-guard cannot start. Ask the user to run "hol-guard install" again. 1>&2
exit /b 2
